# Generated from io.redisha.operator.api by CrdTest. Do not edit.
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "redishabackups.redisha.io"
spec:
  group: "redisha.io"
  names:
    kind: "RedisHABackup"
    plural: "redishabackups"
    shortNames:
    - "rhab"
    singular: "redishabackup"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.group"
      name: "Group"
      priority: 0
      type: "string"
    - jsonPath: ".status.phase"
      name: "Phase"
      priority: 0
      type: "string"
    - jsonPath: ".status.reason"
      name: "Reason"
      priority: 0
      type: "string"
    - jsonPath: ".status.sizeBytes"
      name: "Bytes"
      priority: 0
      type: "integer"
    - jsonPath: ".status.message"
      name: "Message"
      priority: 1
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "One snapshot of a RedisHA, in the bucket that its spec.backup\
          \ names."
        properties:
          spec:
            properties:
              group:
                description: "The RedisHA to back up, in this namespace."
                maxLength: 43
                type: "string"
                x-kubernetes-validations:
                - message: "must be the name of a RedisHA"
                  rule: "self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')"
                - message: "cannot be changed"
                  rule: "self == oldSelf"
              whenDeleted:
                default: "Retain"
                description: "Whether deleting this resource removes the snapshot\
                  \ from the bucket."
                enum:
                - "Delete"
                - "Retain"
                type: "string"
            required:
            - "group"
            type: "object"
            description: "The backup that is wanted."
          status:
            properties:
              finishedAt:
                description: "When it completed or failed."
                type: "string"
              message:
                description: "The cause, in full."
                type: "string"
              phase:
                description: "Completed and Failed are final."
                enum:
                - "Completed"
                - "Failed"
                - "Pending"
                - "Running"
                type: "string"
              reason:
                description: "The cause, as one word."
                type: "string"
              sizeBytes:
                description: "The snapshot's size."
                type: "integer"
              snapshot:
                description: "Where the snapshot goes. spec.restore.snapshot takes\
                  \ this as it is."
                properties:
                  key:
                    description: "The RDB file's key in the bucket."
                    maxLength: 1024
                    minLength: 1
                    type: "string"
                  s3:
                    description: "The bucket."
                    properties:
                      bucket:
                        description: "The bucket, which must exist."
                        maxLength: 63
                        type: "string"
                        x-kubernetes-validations:
                        - message: "must be the bucket's name alone, with no s3://\
                            \ and no path"
                          rule: "self.matches('^[A-Za-z0-9][-A-Za-z0-9._]{2,}$')"
                      credentialsSecret:
                        description: "A Secret in this namespace with AWS_ACCESS_KEY_ID\
                          \ and AWS_SECRET_ACCESS_KEY, and if need be AWS_SESSION_TOKEN\
                          \ and ca.crt."
                        maxLength: 253
                        type: "string"
                        x-kubernetes-validations:
                        - message: "must be the name of a Secret"
                          rule: "self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')"
                      endpoint:
                        description: "The URL of an S3-compatible server. Default:\
                          \ Amazon S3."
                        maxLength: 256
                        type: "string"
                        x-kubernetes-validations:
                        - message: "must be a URL with no credentials, such as https://s3.example.com"
                          rule: "self.matches('^https?://[^@?#/ ]+(/[^@?# ]*)?$')\
                            \ && isURL(self)"
                      region:
                        default: "us-east-1"
                        description: "The bucket's region."
                        maxLength: 64
                        type: "string"
                        x-kubernetes-validations:
                        - message: "must be a name such as eu-west-1"
                          rule: "self.matches('^[-A-Za-z0-9_]+$')"
                    required:
                    - "bucket"
                    - "credentialsSecret"
                    type: "object"
                required:
                - "key"
                - "s3"
                type: "object"
              source:
                description: "The pod that the snapshot came from."
                type: "string"
              startedAt:
                description: "The snapshot holds every write that was acknowledged\
                  \ before this time."
                type: "string"
            type: "object"
            description: "How far it has come."
        type: "object"
        x-kubernetes-validations:
        - message: "spec.group must name the RedisHA to back up"
          rule: "has(self.spec)"
    served: true
    storage: true
    subresources:
      status: {}
