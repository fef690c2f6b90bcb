#!/bin/bash
# Packs what `make images` has built into dist/release, with the images named under $REDISHA_REGISTRY.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=${TOOLS:-$PWD/.tools}/kubernetes-client/bin:$PATH
export KUBECONFIG=/dev/null

registry=${REDISHA_REGISTRY:-redisha}
registry=${registry%/}
part='[a-z0-9]([-._a-z0-9]*[a-z0-9])?'
if [[ ! $registry =~ ^$part(:[0-9]+)?(/$part)*$ ]]; then
  echo "REGISTRY must be HOST[:PORT][/PATH] in lower case, such as registry.example.com/redisha, not: $registry" >&2
  exit 1
fi

version=$(sed -nE 's/^appVersion: *"?([^"]*)"?/\1/p' charts/redisha/Chart.yaml)
platform=linux-$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/release
mkdir "$out"

# rename_images [SED_ARGUMENT...]
rename_images() {
  sed -E "s#\bredisha/(engine|operator)\b#$registry/\1#" "$@"
}

# It keeps the files' dates, as a JVM may refuse its ahead-of-time cache if those of the jars have changed.
pack() {
  tar --create --auto-compress --sort=name --owner=0 --group=0 --numeric-owner --file "$@"
}

# pack_program NAME PATH_IN_DIST...
pack_program() {
  local folder=$1-$version
  pack "$out/$folder-$platform.tar.gz" --directory dist --transform "s,^,$folder/,S" runtime "${@:2}"
}

pack_image() {
  local folder=$scratch/$1
  mkdir "$folder"
  tar --extract --touch --file "dist/images/$1.tar" --directory "$folder"
  rename_images --in-place "$folder/manifest.json"
  (cd "$folder" && pack "$out/$1-image-$version-$platform.tar" --mtime=@1 -- *)
}

# Away from the checkout. With AOTMode=on, a cache that the JVM refuses is an error and not just a slower start.
try_programs() {
  for archive in "$out"/*.tar.gz; do
    tar --extract --file "$archive" --directory "$scratch"
  done
  JDK_JAVA_OPTIONS=-XX:AOTMode=on "$scratch/redisha-server-$version/bin/redisha-server" --version &&
    "$scratch/kubectl-redisha-$version/bin/kubectl-redisha" --help
}

pack_program redisha-server bin/redisha-server bin/redisha-sentinel lib/engine
pack_program kubectl-redisha bin/kubectl-redisha lib/operator
try_programs >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && exit 1; }

pack_image engine
pack_image operator

cp -r charts/redisha "$scratch/chart"
rename_images --in-place "$scratch/chart/values.yaml"
helm package "$scratch/chart" --destination "$out" >/dev/null
kubectl kustomize deploy | rename_images >"$out/redisha-$version.yaml"

sums=$(cd "$out" && sha256sum -- *)
echo "$sums" >"$out/SHA256SUMS"
rm -rf dist/release
mv "$out" dist/release
ls -1 dist/release/*
echo "The images are $registry/engine:$version and $registry/operator:$version. docs/install.md has the next steps."
