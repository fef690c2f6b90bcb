# Generated from io.redisha.operator.api by CrdTest. Do not edit.
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "redishas.redisha.io"
spec:
  group: "redisha.io"
  names:
    kind: "RedisHA"
    plural: "redishas"
    shortNames:
    - "rha"
    singular: "redisha"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: "Ready"
      priority: 0
      type: "string"
    - jsonPath: ".status.master"
      name: "Master"
      priority: 0
      type: "string"
    - jsonPath: ".spec.replicas"
      name: "Pods"
      priority: 0
      type: "integer"
    - jsonPath: ".status.replicasInSync"
      name: "In-Sync"
      priority: 0
      type: "integer"
    - jsonPath: ".status.sentinels"
      name: "Sentinels"
      priority: 0
      type: "integer"
    - jsonPath: ".status.summary"
      name: "Status"
      priority: 0
      type: "string"
    - jsonPath: ".status.backlog.size"
      name: "Backlog"
      priority: 1
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "A Redis master, its replicas, and the sentinels that replace\
          \ the master when it fails."
        properties:
          spec:
            properties:
              config:
                additionalProperties:
                  anyOf:
                  - type: "integer"
                  - type: "string"
                  x-kubernetes-int-or-string: true
                  description: "The setting's value: one line of text, or a whole\
                    \ number."
                  maxLength: 1024
                  pattern: "^[^[:cntrl:]]*$"
                description: "Other redis.conf settings for the data pods. Quote yes\
                  \ and no."
                maxProperties: 64
                type: "object"
                x-kubernetes-validations:
                - message: "a key must be the name of one setting: at most 64 letters,\
                    \ digits and hyphens"
                  rule: "self.all(k, k.matches('^[A-Za-z][-A-Za-z0-9]{0,63}$'))"
                - message: "holds a setting that the operator owns"
                  messageExpression: "'the operator owns the setting ' + self.filter(k,\
                    \ k.lowerAscii().replace('slave', 'replica') in ['replicaof',\
                    \ 'replica-priority', 'replica-read-only', 'replica-announced',\
                    \ 'replica-announce-ip', 'replica-announce-port', 'min-replicas-to-write',\
                    \ 'min-replicas-max-lag', 'repl-backlog-size', 'repl-backlog-ttl',\
                    \ 'group-name', 'group-members', 'sentinel', 'cluster-enabled',\
                    \ 'acknowledge', 'maxmemory', 'client-output-buffer-limit', 'client-query-buffer-limit',\
                    \ 'proto-max-bulk-len', 'port', 'http-port', 'tls-port', 'bind',\
                    \ 'unixsocket', 'protected-mode', 'requirepass', 'requirepass-file',\
                    \ 'masterauth', 'masterauth-file', 'masteruser', 'user', 'aclfile',\
                    \ 'rename-command', 'dir', 'dbfilename', 'save', 'include', 'loadmodule',\
                    \ 'logfile', 'pidfile', 'daemonize', 'shutdown-timeout', 'set-aside',\
                    \ 'appendonly', 'appendfsync', 'appendfilename', 'appenddirname',\
                    \ 'aof-load-truncated', 'auto-aof-rewrite-percentage', 'auto-aof-rewrite-min-size'])[0]"
                  reason: "FieldValueForbidden"
                  rule: "!self.exists(k, k.lowerAscii().replace('slave', 'replica')\
                    \ in ['replicaof', 'replica-priority', 'replica-read-only', 'replica-announced',\
                    \ 'replica-announce-ip', 'replica-announce-port', 'min-replicas-to-write',\
                    \ 'min-replicas-max-lag', 'repl-backlog-size', 'repl-backlog-ttl',\
                    \ 'group-name', 'group-members', 'sentinel', 'cluster-enabled',\
                    \ 'acknowledge', 'maxmemory', 'client-output-buffer-limit', 'client-query-buffer-limit',\
                    \ 'proto-max-bulk-len', 'port', 'http-port', 'tls-port', 'bind',\
                    \ 'unixsocket', 'protected-mode', 'requirepass', 'requirepass-file',\
                    \ 'masterauth', 'masterauth-file', 'masteruser', 'user', 'aclfile',\
                    \ 'rename-command', 'dir', 'dbfilename', 'save', 'include', 'loadmodule',\
                    \ 'logfile', 'pidfile', 'daemonize', 'shutdown-timeout', 'set-aside',\
                    \ 'appendonly', 'appendfsync', 'appendfilename', 'appenddirname',\
                    \ 'aof-load-truncated', 'auto-aof-rewrite-percentage', 'auto-aof-rewrite-min-size'])"
                - message: "names one setting twice, in different letter case"
                  rule: "self.all(k, self.exists_one(j, j.lowerAscii() == k.lowerAscii()))"
                default: {}
              maxMemory:
                anyOf:
                - type: "integer"
                - type: "string"
                default: "256Mi"
                description: "Memory for data. The pod's memory request and limit\
                  \ are derived from it."
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "must be a quantity of bytes from 16Mi to 1Ti, such as\
                    \ 256Mi"
                  rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                    \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                    \ >= 16.0 * 1048576.0 && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                    \ <= 1024.0 * 1073741824.0"
              replicas:
                default: 3
                description: "Data pods, the master included."
                maximum: 15.0
                minimum: 1.0
                type: "integer"
              replication:
                description: "How replicas follow the master, and when a write is\
                  \ acknowledged."
                properties:
                  acknowledge:
                    default: "Quorum"
                    description: "Quorum replies once minReplicasToWrite replicas\
                      \ have a write, so no failover loses it. Async replies at once,\
                      \ as Redis does."
                    enum:
                    - "Async"
                    - "Quorum"
                    type: "string"
                  backlogHeadroom:
                    default: 2.0
                    description: "Room for peaks: repl-backlog-size is reconnectTime\
                      \ x writeRate x backlogHeadroom."
                    maximum: 100.0
                    minimum: 1.0
                    type: "number"
                  maxLag:
                    default: "4s"
                    description: "A replica that has been silent for longer counts\
                      \ neither for writes nor for reads."
                    maxLength: 32
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration in whole seconds from 1s to 1h,\
                        \ such as 4s"
                      rule: "self.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                        \ && duration(self) >= duration('1s') && duration(self) <=\
                        \ duration('1h') && duration(self).getMilliseconds() % 1000\
                        \ == 0"
                  minReplicasToWrite:
                    description: "The replicas that must have each write or, with\
                      \ Async, be inside maxLag. Default: replicas / 2, rounded down.\
                      \ Two pods must state it."
                    minimum: 0.0
                    type: "integer"
                  reconnectTime:
                    default: "30s"
                    description: "How long a replica may be away and still resume\
                      \ without a full sync."
                    maxLength: 32
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration from 1s to 24h, such as 30s"
                      rule: "self.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                        \ && duration(self) >= duration('1s') && duration(self) <=\
                        \ duration('24h')"
                  writeRate:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    default: "1Mi"
                    description: "Peak bytes of writes a second."
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: "must be a quantity of bytes a second from 1Ki to 10Gi,\
                        \ such as 2Mi"
                      rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                        \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                        \ >= 1024.0 && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                        \ <= 10.0 * 1073741824.0"
                type: "object"
                x-kubernetes-validations:
                - message: "the backlog, reconnectTime x writeRate x backlogHeadroom,\
                    \ must be at most 64Gi"
                  rule: "(self.reconnectTime.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                    \ ? double(duration(self.reconnectTime).getSeconds()) : 0.0) *\
                    \ (type(self.writeRate) == int ? double(self.writeRate) : isQuantity(self.writeRate)\
                    \ ? quantity(self.writeRate).asApproximateFloat() : 0.0) * self.backlogHeadroom\
                    \ <= 64.0 * 1073741824.0"
                default:
                  acknowledge: "Quorum"
                  backlogHeadroom: 2.0
                  maxLag: "4s"
                  reconnectTime: "30s"
                  writeRate: "1Mi"
              sentinel:
                description: "The sentinels, which detect a failed master and promote\
                  \ a replica."
                properties:
                  downAfter:
                    default: "2s"
                    description: "How long a node may be silent before a sentinel\
                      \ takes it for down."
                    maxLength: 32
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration from 100ms to 1h, such as 2s"
                      rule: "self.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                        \ && duration(self) >= duration('100ms') && duration(self)\
                        \ <= duration('1h')"
                  masterName:
                    default: "mymaster"
                    description: "The name by which clients ask the sentinels for\
                      \ the master. Fixed at creation."
                    maxLength: 64
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be letters, digits, hyphens, dots and underscores,\
                        \ and start with a letter or digit"
                      rule: "self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*$')"
                    - message: "cannot be changed, as clients find the master by it"
                      rule: "self == oldSelf"
                  quorum:
                    description: "Sentinels that must agree that the master is down.\
                      \ Default: a majority."
                    minimum: 1.0
                    type: "integer"
                  replicas:
                    default: 3
                    description: "Sentinel pods. Three survive the loss of one. Fixed\
                      \ at creation."
                    maximum: 9.0
                    minimum: 1.0
                    type: "integer"
                    x-kubernetes-validations:
                    - message: "cannot be changed, as two majorities could then exist"
                      rule: "self == oldSelf"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".quorum"
                  message: "must not exceed spec.sentinel.replicas, or no failover\
                    \ could start"
                  rule: "!has(self.quorum) || self.quorum <= self.replicas"
                default:
                  downAfter: "2s"
                  masterName: "mymaster"
                  replicas: 3
              storage:
                description: "Where each data pod keeps its data."
                properties:
                  ephemeral:
                    default: false
                    description: "Use no volume claim: the data is lost if all pods\
                      \ stop at once. Fixed at creation."
                    type: "boolean"
                    x-kubernetes-validations:
                    - message: "cannot be changed"
                      rule: "self == oldSelf"
                  fsync:
                    default: "Always"
                    description: "Always has a write on disk before its reply, so\
                      \ that a power cut on every node loses none. EverySecond can\
                      \ then lose the last second. An ephemeral pod keeps no log."
                    enum:
                    - "Always"
                    - "EverySecond"
                    type: "string"
                  size:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Each pod's volume. Default: 5 x maxMemory + 128Mi,\
                      \ rounded up to Gi. Fixed at creation."
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: "must be a quantity of bytes up to 64Ti, such as 1Gi"
                      rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                        \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                        \ <= 65536.0 * 1073741824.0"
                  whenDeleted:
                    default: "Retain"
                    description: "Whether deleting the RedisHA deletes its volume\
                      \ claims."
                    enum:
                    - "Delete"
                    - "Retain"
                    type: "string"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".size"
                  message: "sizes a volume claim, and spec.storage.ephemeral asks\
                    \ for none"
                  rule: "!(self.ephemeral && has(self.size))"
                default:
                  ephemeral: false
                  fsync: "Always"
                  whenDeleted: "Retain"
            type: "object"
            x-kubernetes-validations:
            - fieldPath: ".replication.minReplicasToWrite"
              message: "must be below spec.replicas, which counts the master, or no\
                \ write could succeed"
              rule: "!has(self.replication.minReplicasToWrite) || self.replication.minReplicasToWrite\
                \ < self.replicas"
            - fieldPath: ".replication.minReplicasToWrite"
              message: "two pods must state it: 1 stops writes while either pod is\
                \ down, 0 lets the master write alone"
              reason: "FieldValueRequired"
              rule: "self.replicas != 2 || has(self.replication.minReplicasToWrite)"
            - fieldPath: ".storage.size"
              message: "must be at least 3 x spec.maxMemory + 128Mi, to hold the log\
                \ while it is compacted"
              rule: "!has(self.storage.size) || (type(self.storage.size) == int ?\
                \ double(self.storage.size) : isQuantity(self.storage.size) ? quantity(self.storage.size).asApproximateFloat()\
                \ : 0.0) >= ((type(self.maxMemory) == int ? double(self.maxMemory)\
                \ : isQuantity(self.maxMemory) ? quantity(self.maxMemory).asApproximateFloat()\
                \ : 0.0) * 3.0 + 128.0 * 1048576.0)"
            - fieldPath: ".storage.size"
              message: "volumes cannot be resized; if this is unset it follows spec.maxMemory,\
                \ so state their present size"
              rule: "self.storage.ephemeral || oldSelf.storage.ephemeral || (has(self.storage.size)\
                \ ? (type(self.storage.size) == int ? double(self.storage.size) :\
                \ isQuantity(self.storage.size) ? quantity(self.storage.size).asApproximateFloat()\
                \ : 0.0) : double(int((((type(self.maxMemory) == int ? double(self.maxMemory)\
                \ : isQuantity(self.maxMemory) ? quantity(self.maxMemory).asApproximateFloat()\
                \ : 0.0) * 5.0 + 128.0 * 1048576.0) + 1073741824.0 - 1.0) / 1073741824.0))\
                \ * 1073741824.0) == (has(oldSelf.storage.size) ? (type(oldSelf.storage.size)\
                \ == int ? double(oldSelf.storage.size) : quantity(oldSelf.storage.size).asApproximateFloat())\
                \ : double(int((((type(oldSelf.maxMemory) == int ? double(oldSelf.maxMemory)\
                \ : quantity(oldSelf.maxMemory).asApproximateFloat()) * 5.0 + 128.0\
                \ * 1048576.0) + 1073741824.0 - 1.0) / 1073741824.0)) * 1073741824.0)"
            description: "The group that is wanted. Every field has a safe default."
            default:
              config: {}
              maxMemory: "256Mi"
              replicas: 3
              replication:
                acknowledge: "Quorum"
                backlogHeadroom: 2.0
                maxLag: "4s"
                reconnectTime: "30s"
                writeRate: "1Mi"
              sentinel:
                downAfter: "2s"
                masterName: "mymaster"
                replicas: 3
              storage:
                ephemeral: false
                fsync: "Always"
                whenDeleted: "Retain"
          status:
            properties:
              backlog:
                description: "The master's replication backlog. Absent while there\
                  \ is no master."
                properties:
                  coversSeconds:
                    description: "Seconds of writes that the backlog holds at that\
                      \ rate. Absent when idle."
                    type: "integer"
                  observedWriteRate:
                    description: "Bytes of writes a second over the last reconnectTime,\
                      \ rounded down to Ki."
                    type: "string"
                  size:
                    description: "The master's repl-backlog-size."
                    type: "string"
                type: "object"
              conditions:
                description: "Ready, Reconciling, Stalled, Degraded, PossibleDataLoss\
                  \ and BacklogSufficient."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When the status last changed."
                      type: "string"
                    message:
                      description: "The cause, in full."
                      type: "string"
                    observedGeneration:
                      description: "The generation of the spec that this describes."
                      type: "integer"
                    reason:
                      description: "The cause, as one word."
                      type: "string"
                    status:
                      description: "True, False or Unknown."
                      type: "string"
                    type:
                      description: "The condition's name."
                      type: "string"
                  type: "object"
                type: "array"
              history:
                description: "What the operator remembers in order to notice a loss.\
                  \ Absent until there is a quorum."
                properties:
                  group:
                    description: "The ID that the group took when it was founded."
                    type: "string"
                  lossTerm:
                    description: "The latest term that began with a possible loss,\
                      \ or 0."
                    type: "integer"
                  possibleLoss:
                    description: "Names a possible loss until the annotation redisha.io/accept-loss\
                      \ has this value."
                    type: "string"
                type: "object"
              master:
                description: "The master's pod. Absent while there is no master."
                type: "string"
              members:
                description: "Each data pod."
                items:
                  properties:
                    lagSeconds:
                      description: "Seconds since the master last heard from this\
                        \ replica."
                      type: "integer"
                    name:
                      description: "The pod's name."
                      type: "string"
                    offset:
                      description: "The replication offset, in bytes."
                      type: "integer"
                    role:
                      description: "master, replica, or unknown if the pod does not\
                        \ answer."
                      type: "string"
                    state:
                      description: "Serving, InSync, Joining, Syncing, Loading, AwaitingMaster,\
                        \ OutOfSync, Deposed or Down."
                      type: "string"
                  type: "object"
                type: "array"
              observedGeneration:
                description: "The generation of the spec that this status describes."
                type: "integer"
              replicas:
                description: "Data pods that exist."
                type: "integer"
              replicasInSync:
                description: "Replicas that follow the master within maxLag."
                type: "integer"
              sampledAt:
                description: "When offsets, lags and the write rate were read. They\
                  \ are not kept exact."
                type: "string"
              selector:
                description: "The label selector of the data pods."
                type: "string"
              sentinels:
                description: "Sentinels that answer and name the master."
                type: "integer"
              summary:
                description: "Healthy, or the reason of the condition that most needs\
                  \ attention."
                type: "string"
            type: "object"
            description: "What the operator last saw of the group."
        type: "object"
        x-kubernetes-validations:
        - message: "metadata.name must have at most 43 characters, to leave room in\
            \ the names of its pods"
          rule: "size(self.metadata.name) <= 43"
        - message: "metadata.name must start with a letter and have no dots, because\
            \ it names Services"
          rule: "self.metadata.name.matches('^[a-z][-a-z0-9]*$')"
        - message: "metadata.name must not end in -sentinel, which names the sentinels\
            \ of another RedisHA"
          rule: "!self.metadata.name.endsWith('-sentinel')"
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.selector"
        specReplicasPath: ".spec.replicas"
        statusReplicasPath: ".status.replicas"
      status: {}
