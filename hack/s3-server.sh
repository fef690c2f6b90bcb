#!/bin/bash
# s3-server.sh FOLDER ADDRESS PORT: runs an S3 server for tests until SIGTERM, on the ports PORT to PORT + 7.
# Its access key is "tester" and its secret "secret". It makes a bucket when that is first written to.
set -euo pipefail
tools=${TOOLS:-$(dirname "$0")/../.tools}
folder=$1 address=$2 port=$3

cat >"$folder/s3.json" <<JSON
{"identities": [{"name": "tester", "actions": ["Admin"],
  "credentials": [{"accessKey": "tester", "secretKey": "secret"}]}]}
JSON
"$tools/seaweedfs/bin/weed" -logdir="$folder" server -dir="$folder" -ip=127.0.0.1 \
  -s3 -s3.ip.bind="$address" -s3.config="$folder/s3.json" -s3.port="$port" -s3.port.grpc=$((port + 1)) \
  -s3.port.iceberg=0 -s3.localSocket="$folder/s3.sock" \
  -filer.port=$((port + 2)) -filer.port.grpc=$((port + 3)) -filer.localSocket="$folder/filer.sock" \
  -master.port=$((port + 4)) -master.port.grpc=$((port + 5)) -master.peers=none -master.volumeSizeLimitMB=256 \
  -volume.port=$((port + 6)) -volume.port.grpc=$((port + 7)) -volume.max=100 -volume.minFreeSpace=100MiB >"$folder/output" 2>&1 &
# A clean stop would take ten seconds, and no option moves these sockets.
trap 'kill -KILL $! || true; wait;
  rm -f /tmp/seaweedfs-*-grpc-{$((port + 1)),$((port + 3)),$((port + 5)),$((port + 7))}.sock' EXIT
wait
