# The operator learns the images of the pods that it makes from its environment. This lets `images:` change them there too.
images:
  - kind: Deployment
    path: spec/template/spec/containers[]/env[]/value
