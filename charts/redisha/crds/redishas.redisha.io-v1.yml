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
              auth:
                description: "Passwords and users."
                properties:
                  overlap:
                    default: "24h"
                    description: "How long any user's former password still works\
                      \ after a change."
                    maxLength: 32
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration from 0s to 2160h, such as 24h"
                      rule: "self.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                        \ && duration(self) <= duration('2160h')"
                  passwordSecret:
                    description: "Your own password for the user default. Without\
                      \ it, one is generated."
                    properties:
                      key:
                        default: "password"
                        description: "The key that holds the password."
                        maxLength: 253
                        pattern: "^[-._A-Za-z0-9]+$"
                        type: "string"
                      name:
                        description: "A Secret in this namespace."
                        maxLength: 253
                        pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                        type: "string"
                    required:
                    - "name"
                    type: "object"
                  rotation:
                    description: "Each change of this text, such as a month, replaces\
                      \ the generated password."
                    maxLength: 64
                    type: "string"
                  users:
                    description: "Further users, on data nodes and sentinels. None\
                      \ of them can change the group."
                    items:
                      properties:
                        channels:
                          description: "Patterns of the channels that it may use."
                          items:
                            type: "string"
                            maxLength: 128
                            pattern: "^[^[:space:][:cntrl:]]+$"
                          maxItems: 32
                          type: "array"
                        commands:
                          description: "Commands and categories to allow or deny,\
                            \ in order, such as +@read and -keys."
                          items:
                            type: "string"
                            maxLength: 64
                            pattern: "^[-+]@?[A-Za-z][-_A-Za-z0-9]*([|][-_A-Za-z0-9]+)?$"
                          maxItems: 64
                          minItems: 1
                          type: "array"
                        keys:
                          description: "Patterns of the keys that it may read and\
                            \ write."
                          items:
                            type: "string"
                            maxLength: 128
                            pattern: "^[^[:space:][:cntrl:]]+$"
                          maxItems: 32
                          type: "array"
                        name:
                          description: "The name that it logs in with."
                          maxLength: 64
                          pattern: "^[A-Za-z0-9][-_.@A-Za-z0-9]*$"
                          type: "string"
                          x-kubernetes-validations:
                          - message: "default and names that start with redisha- belong\
                              \ to the operator"
                            rule: "self != 'default' && !self.startsWith('redisha-')"
                        passwordSecret:
                          description: "Its password."
                          properties:
                            key:
                              default: "password"
                              description: "The key that holds the password."
                              maxLength: 253
                              pattern: "^[-._A-Za-z0-9]+$"
                              type: "string"
                            name:
                              description: "A Secret in this namespace."
                              maxLength: 253
                              pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                              type: "string"
                          required:
                          - "name"
                          type: "object"
                        readOnlyKeys:
                          description: "Patterns of the keys that it may only read."
                          items:
                            type: "string"
                            maxLength: 128
                            pattern: "^[^[:space:][:cntrl:]]+$"
                          maxItems: 32
                          type: "array"
                      required:
                      - "commands"
                      - "name"
                      - "passwordSecret"
                      type: "object"
                    maxItems: 32
                    type: "array"
                    x-kubernetes-validations:
                    - message: "names one user twice"
                      rule: "self.all(u, self.exists_one(v, v.name == u.name))"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".rotation"
                  message: "replaces a generated password; to rotate your own, change\
                    \ it in its Secret"
                  rule: "!(has(self.passwordSecret) && has(self.rotation))"
                default:
                  overlap: "24h"
              backup:
                description: "Where backups go, and when. Default: there are none."
                properties:
                  keep:
                    default: 7
                    description: "How many completed backups of the schedule to keep.\
                      \ Older ones are removed."
                    maximum: 1000.0
                    minimum: 1.0
                    type: "integer"
                  prefix:
                    description: "A folder in the bucket. Keys are PREFIX/NAMESPACE/NAME/TIME-BACKUP-UID.rdb."
                    maxLength: 256
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a path of letters, digits, hyphens, dots and\
                        \ underscores, such as redis/prod"
                      rule: "self.matches('^[-A-Za-z0-9._/]*$') && !self.split('/').exists(part,\
                        \ part in ['.', '..'])"
                  s3:
                    description: "The bucket that takes the snapshots."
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
                  schedule:
                    description: "When to back up: five cron fields, @hourly, @daily,\
                      \ @weekly, @monthly, or as in @every 6h. Default: only when\
                      \ a RedisHABackup asks."
                    maxLength: 128
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be five cron fields such as 0 3 * * *, @hourly,\
                        \ @daily, @weekly, @monthly, or as in @every 6h"
                      rule: "self.matches('^ *([-*,/0-9A-Za-z]+( +[-*,/0-9A-Za-z]+){4}|@(hourly|daily|weekly|monthly)|@every\
                        \ +([1-9][0-9]{0,5}(s|m|h)){1,3}) *$')"
                  timeZone:
                    default: "UTC"
                    description: "The schedule's time zone, such as Europe/Paris."
                    maxLength: 64
                    type: "string"
                  timeout:
                    default: "6h"
                    description: "How long a backup may wait to start, and then how\
                      \ long it may run."
                    maxLength: 32
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration from 10s to 168h, such as 6h"
                      rule: "self.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                        \ && duration(self) >= duration('10s') && duration(self) <=\
                        \ duration('168h')"
                  whenDeleted:
                    default: "Retain"
                    description: "Whether deleting the RedisHA deletes its backups\
                      \ and their snapshots."
                    enum:
                    - "Delete"
                    - "Retain"
                    type: "string"
                required:
                - "s3"
                type: "object"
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
                    \ k.matches('^(?i)(tls-|source)') || k.lowerAscii().replace('slave',\
                    \ 'replica') in ['replicaof', 'replica-priority', 'replica-read-only',\
                    \ 'replica-announced', 'replica-announce-ip', 'replica-announce-port',\
                    \ 'min-replicas-to-write', 'min-replicas-max-lag', 'repl-backlog-size',\
                    \ 'repl-backlog-ttl', 'group-name', 'group-members', 'sentinel',\
                    \ 'cluster-enabled', 'acknowledge', 'maxmemory', 'client-output-buffer-limit',\
                    \ 'client-query-buffer-limit', 'proto-max-bulk-len', 'port', 'http-port',\
                    \ 'tls-port', 'bind', 'unixsocket', 'protected-mode', 'requirepass',\
                    \ 'requirepass-file', 'masterauth', 'masterauth-file', 'masteruser',\
                    \ 'user', 'aclfile', 'primaryauth', 'primaryuser', 'include-live',\
                    \ 'rename-command', 'dir', 'dbfilename', 'save', 'include', 'loadmodule',\
                    \ 'logfile', 'pidfile', 'daemonize', 'shutdown-timeout', 'set-aside',\
                    \ 'appendonly', 'appendfsync', 'appendfilename', 'appenddirname',\
                    \ 'aof-load-truncated', 'auto-aof-rewrite-percentage', 'auto-aof-rewrite-min-size'])[0]"
                  reason: "FieldValueForbidden"
                  rule: "!self.exists(k, k.matches('^(?i)(tls-|source)') || k.lowerAscii().replace('slave',\
                    \ 'replica') in ['replicaof', 'replica-priority', 'replica-read-only',\
                    \ 'replica-announced', 'replica-announce-ip', 'replica-announce-port',\
                    \ 'min-replicas-to-write', 'min-replicas-max-lag', 'repl-backlog-size',\
                    \ 'repl-backlog-ttl', 'group-name', 'group-members', 'sentinel',\
                    \ 'cluster-enabled', 'acknowledge', 'maxmemory', 'client-output-buffer-limit',\
                    \ 'client-query-buffer-limit', 'proto-max-bulk-len', 'port', 'http-port',\
                    \ 'tls-port', 'bind', 'unixsocket', 'protected-mode', 'requirepass',\
                    \ 'requirepass-file', 'masterauth', 'masterauth-file', 'masteruser',\
                    \ 'user', 'aclfile', 'primaryauth', 'primaryuser', 'include-live',\
                    \ 'rename-command', 'dir', 'dbfilename', 'save', 'include', 'loadmodule',\
                    \ 'logfile', 'pidfile', 'daemonize', 'shutdown-timeout', 'set-aside',\
                    \ 'appendonly', 'appendfsync', 'appendfilename', 'appenddirname',\
                    \ 'aof-load-truncated', 'auto-aof-rewrite-percentage', 'auto-aof-rewrite-min-size'])"
                - message: "names one setting twice, in different letter case"
                  rule: "self.all(k, self.exists_one(j, j.lowerAscii() == k.lowerAscii()))"
                default: {}
              image:
                description: "The engine's image, for data pods and sentinels. Default:\
                  \ the operator's choice."
                maxLength: 512
                minLength: 1
                pattern: "^[^[:space:]]+$"
                type: "string"
              imagePullPolicy:
                description: "Always, IfNotPresent or Never. Default: the operator's\
                  \ choice."
                pattern: "^(Always|IfNotPresent|Never)$"
                type: "string"
              imagePullSecrets:
                description: "Secrets with which the group's pods pull their images."
                items:
                  properties:
                    name:
                      type: "string"
                      description: "As in pod.spec.imagePullSecrets."
                  type: "object"
                type: "array"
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
              maxValueSize:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The longest string in a request, which sizes the JVM.\
                  \ Default: maxMemory / 8, from 8Mi to 512Mi. The default does not\
                  \ rise when maxMemory is raised, as that would need a restart."
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "must be a quantity of bytes from 1Mi to 512Mi, such as\
                    \ 64Mi"
                  rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                    \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                    \ >= 1048576.0 && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                    \ <= 512.0 * 1048576.0"
              networkPolicy:
                description: "Makes a NetworkPolicy. An empty object admits the pods\
                  \ of this namespace."
                properties:
                  clients:
                    description: "Who may reach data nodes and sentinels, as a NetworkPolicy's\
                      \ from. Default: every pod of this namespace. An empty list\
                      \ admits nobody."
                    items:
                      properties:
                        ipBlock:
                          properties:
                            cidr:
                              type: "string"
                              description: "As in networkpolicy.spec.ingress.from."
                            except:
                              items:
                                type: "string"
                              type: "array"
                              description: "As in networkpolicy.spec.ingress.from."
                          type: "object"
                          description: "As in networkpolicy.spec.ingress.from."
                        namespaceSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  operator:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  values:
                                    items:
                                      type: "string"
                                    type: "array"
                                    description: "As in networkpolicy.spec.ingress.from."
                                type: "object"
                              type: "array"
                              description: "As in networkpolicy.spec.ingress.from."
                            matchLabels:
                              additionalProperties:
                                type: "string"
                              type: "object"
                              description: "As in networkpolicy.spec.ingress.from."
                          type: "object"
                          description: "As in networkpolicy.spec.ingress.from."
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  operator:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  values:
                                    items:
                                      type: "string"
                                    type: "array"
                                    description: "As in networkpolicy.spec.ingress.from."
                                type: "object"
                              type: "array"
                              description: "As in networkpolicy.spec.ingress.from."
                            matchLabels:
                              additionalProperties:
                                type: "string"
                              type: "object"
                              description: "As in networkpolicy.spec.ingress.from."
                          type: "object"
                          description: "As in networkpolicy.spec.ingress.from."
                      type: "object"
                    maxItems: 32
                    type: "array"
                  monitoring:
                    description: "Who may reach the port of the metrics, in the same\
                      \ form. Default: nobody."
                    items:
                      properties:
                        ipBlock:
                          properties:
                            cidr:
                              type: "string"
                              description: "As in networkpolicy.spec.ingress.from."
                            except:
                              items:
                                type: "string"
                              type: "array"
                              description: "As in networkpolicy.spec.ingress.from."
                          type: "object"
                          description: "As in networkpolicy.spec.ingress.from."
                        namespaceSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  operator:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  values:
                                    items:
                                      type: "string"
                                    type: "array"
                                    description: "As in networkpolicy.spec.ingress.from."
                                type: "object"
                              type: "array"
                              description: "As in networkpolicy.spec.ingress.from."
                            matchLabels:
                              additionalProperties:
                                type: "string"
                              type: "object"
                              description: "As in networkpolicy.spec.ingress.from."
                          type: "object"
                          description: "As in networkpolicy.spec.ingress.from."
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  operator:
                                    type: "string"
                                    description: "As in networkpolicy.spec.ingress.from."
                                  values:
                                    items:
                                      type: "string"
                                    type: "array"
                                    description: "As in networkpolicy.spec.ingress.from."
                                type: "object"
                              type: "array"
                              description: "As in networkpolicy.spec.ingress.from."
                            matchLabels:
                              additionalProperties:
                                type: "string"
                              type: "object"
                              description: "As in networkpolicy.spec.ingress.from."
                          type: "object"
                          description: "As in networkpolicy.spec.ingress.from."
                      type: "object"
                    maxItems: 32
                    type: "array"
                type: "object"
              paused:
                default: false
                description: "Stops all changes to the group. Failover and the status\
                  \ go on."
                type: "boolean"
              pod:
                description: "The data pods' resources, placement and metadata."
                properties:
                  affinity:
                    description: "As in a Pod. Unless it has a podAntiAffinity, the\
                      \ pods still prefer separate nodes."
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                weight:
                                  type: "integer"
                                  description: "As in pod.spec.affinity."
                              type: "object"
                            type: "array"
                            description: "As in pod.spec.affinity."
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                type: "array"
                                description: "As in pod.spec.affinity."
                            type: "object"
                            description: "As in pod.spec.affinity."
                        type: "object"
                        description: "As in pod.spec.affinity."
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    topologyKey:
                                      type: "string"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                weight:
                                  type: "integer"
                                  description: "As in pod.spec.affinity."
                              type: "object"
                            type: "array"
                            description: "As in pod.spec.affinity."
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                matchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                  description: "As in pod.spec.affinity."
                                mismatchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                  description: "As in pod.spec.affinity."
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                namespaces:
                                  items:
                                    type: "string"
                                  type: "array"
                                  description: "As in pod.spec.affinity."
                                topologyKey:
                                  type: "string"
                                  description: "As in pod.spec.affinity."
                              type: "object"
                            type: "array"
                            description: "As in pod.spec.affinity."
                        type: "object"
                        description: "As in pod.spec.affinity."
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    topologyKey:
                                      type: "string"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                weight:
                                  type: "integer"
                                  description: "As in pod.spec.affinity."
                              type: "object"
                            type: "array"
                            description: "As in pod.spec.affinity."
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                matchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                  description: "As in pod.spec.affinity."
                                mismatchLabelKeys:
                                  items:
                                    type: "string"
                                  type: "array"
                                  description: "As in pod.spec.affinity."
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          operator:
                                            type: "string"
                                            description: "As in pod.spec.affinity."
                                          values:
                                            items:
                                              type: "string"
                                            type: "array"
                                            description: "As in pod.spec.affinity."
                                        type: "object"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    matchLabels:
                                      additionalProperties:
                                        type: "string"
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                  description: "As in pod.spec.affinity."
                                namespaces:
                                  items:
                                    type: "string"
                                  type: "array"
                                  description: "As in pod.spec.affinity."
                                topologyKey:
                                  type: "string"
                                  description: "As in pod.spec.affinity."
                              type: "object"
                            type: "array"
                            description: "As in pod.spec.affinity."
                        type: "object"
                        description: "As in pod.spec.affinity."
                    type: "object"
                  annotations:
                    additionalProperties:
                      type: "string"
                    description: "More annotations."
                    maxProperties: 64
                    type: "object"
                    x-kubernetes-validations:
                    - message: "the operator owns the keys under redisha.io"
                      rule: "self.all(k, !k.contains('redisha.io/'))"
                  labels:
                    additionalProperties:
                      type: "string"
                    description: "More labels."
                    maxProperties: 64
                    type: "object"
                    x-kubernetes-validations:
                    - message: "the operator owns the keys under redisha.io, and app.kubernetes.io/name,\
                        \ instance, component and managed-by"
                      rule: "self.all(k, !k.contains('redisha.io/')) && self.all(k,\
                        \ !k.matches('^app[.]kubernetes[.]io/(name|instance|component|managed-by)$'))"
                  nodeSelector:
                    additionalProperties:
                      type: "string"
                    description: "Labels that a node must have."
                    type: "object"
                  priorityClassName:
                    description: "The pods' PriorityClass."
                    type: "string"
                  resources:
                    description: "The engine's CPU and memory."
                    properties:
                      limits:
                        description: "Default: no CPU limit, and the memory that the\
                          \ engine needs. Less is refused."
                        properties:
                          cpu:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "Cores, such as 2 or 500m."
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: "must be a quantity of cores, such as 2 or\
                                \ 500m"
                              rule: "type(self) == int ? self >= 0 : self.matches('^([0-9]{1,7}m|[0-9]{1,4}([.][0-9]{1,3})?)$')"
                          memory:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "Bytes, such as 1Gi."
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: "must be a quantity of bytes up to 64Ti, such\
                                \ as 1Gi"
                              rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                                \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                                \ > 0.0 && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                                \ <= 65536.0 * 1073741824.0"
                        type: "object"
                      requests:
                        description: "What the scheduler reserves. Default: a little\
                          \ CPU, and the memory limit."
                        properties:
                          cpu:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "Cores, such as 2 or 500m."
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: "must be a quantity of cores, such as 2 or\
                                \ 500m"
                              rule: "type(self) == int ? self >= 0 : self.matches('^([0-9]{1,7}m|[0-9]{1,4}([.][0-9]{1,3})?)$')"
                          memory:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "Bytes, such as 1Gi."
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: "must be a quantity of bytes up to 64Ti, such\
                                \ as 1Gi"
                              rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                                \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                                \ > 0.0 && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                                \ <= 65536.0 * 1073741824.0"
                        type: "object"
                    type: "object"
                  tolerations:
                    description: "As in a Pod."
                    items:
                      properties:
                        effect:
                          type: "string"
                          description: "As in pod.spec.tolerations."
                        key:
                          type: "string"
                          description: "As in pod.spec.tolerations."
                        operator:
                          type: "string"
                          description: "As in pod.spec.tolerations."
                        tolerationSeconds:
                          type: "integer"
                          description: "As in pod.spec.tolerations."
                        value:
                          type: "string"
                          description: "As in pod.spec.tolerations."
                      type: "object"
                    type: "array"
                  topologySpreadConstraints:
                    description: "As in a Pod. Default: over nodes and zones, where\
                      \ there is room."
                    items:
                      properties:
                        labelSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: "string"
                                    description: "As in pod.spec.topologySpreadConstraints."
                                  operator:
                                    type: "string"
                                    description: "As in pod.spec.topologySpreadConstraints."
                                  values:
                                    items:
                                      type: "string"
                                    type: "array"
                                    description: "As in pod.spec.topologySpreadConstraints."
                                type: "object"
                              type: "array"
                              description: "As in pod.spec.topologySpreadConstraints."
                            matchLabels:
                              additionalProperties:
                                type: "string"
                              type: "object"
                              description: "As in pod.spec.topologySpreadConstraints."
                          type: "object"
                          description: "As in pod.spec.topologySpreadConstraints."
                        matchLabelKeys:
                          items:
                            type: "string"
                          type: "array"
                          description: "As in pod.spec.topologySpreadConstraints."
                        maxSkew:
                          type: "integer"
                          description: "As in pod.spec.topologySpreadConstraints."
                        minDomains:
                          type: "integer"
                          description: "As in pod.spec.topologySpreadConstraints."
                        nodeAffinityPolicy:
                          type: "string"
                          description: "As in pod.spec.topologySpreadConstraints."
                        nodeTaintsPolicy:
                          type: "string"
                          description: "As in pod.spec.topologySpreadConstraints."
                        topologyKey:
                          type: "string"
                          description: "As in pod.spec.topologySpreadConstraints."
                        whenUnsatisfiable:
                          type: "string"
                          description: "As in pod.spec.topologySpreadConstraints."
                      type: "object"
                    type: "array"
                type: "object"
              replaceAfter:
                default: "5m"
                description: "How long a node may be unreachable before its pod, and\
                  \ any volume that is tied to it, are replaced. That happens only\
                  \ while a master commits without the pod."
                maxLength: 32
                type: "string"
                x-kubernetes-validations:
                - message: "must be a duration of at least 1s, such as 5m"
                  rule: "self.matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')\
                    \ && duration(self) >= duration('1s')"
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
                  priorities:
                    description: "The replica-priority of each data pod, in the order\
                      \ of their numbers. The lowest is preferred as the next master,\
                      \ and 0 is never promoted. A pod beyond the list has 100."
                    items:
                      type: "integer"
                    maxItems: 15
                    type: "array"
                    x-kubernetes-validations:
                    - message: "must each be from 0 to 1000000"
                      rule: "self.all(p, p >= 0 && p <= 1000000)"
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
              restore:
                description: "The snapshot that a new group starts from. Set only\
                  \ at creation."
                properties:
                  backup:
                    description: "A RedisHABackup in this namespace."
                    maxLength: 253
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be the name of a RedisHABackup"
                      rule: "self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')"
                  snapshot:
                    description: "An RDB file in a bucket, as a backup's status.snapshot\
                      \ gives it."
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
                            - message: "must be a URL with no credentials, such as\
                                \ https://s3.example.com"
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
                type: "object"
                x-kubernetes-validations:
                - message: "must have either backup or snapshot"
                  rule: "has(self.backup) != has(self.snapshot)"
                minProperties: 1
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
                  pod:
                    description: "The sentinel pods' resources, placement and metadata."
                    properties:
                      affinity:
                        description: "As in a Pod. Unless it has a podAntiAffinity,\
                          \ the pods still prefer separate nodes."
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    weight:
                                      type: "integer"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                type: "array"
                                description: "As in pod.spec.affinity."
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                    type: "array"
                                    description: "As in pod.spec.affinity."
                                type: "object"
                                description: "As in pod.spec.affinity."
                            type: "object"
                            description: "As in pod.spec.affinity."
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  operator:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                    description: "As in pod.spec.affinity."
                                                type: "object"
                                              type: "array"
                                              description: "As in pod.spec.affinity."
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                              description: "As in pod.spec.affinity."
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                        matchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        mismatchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  operator:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                    description: "As in pod.spec.affinity."
                                                type: "object"
                                              type: "array"
                                              description: "As in pod.spec.affinity."
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                              description: "As in pod.spec.affinity."
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                        namespaces:
                                          items:
                                            type: "string"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        topologyKey:
                                          type: "string"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    weight:
                                      type: "integer"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                type: "array"
                                description: "As in pod.spec.affinity."
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    topologyKey:
                                      type: "string"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                type: "array"
                                description: "As in pod.spec.affinity."
                            type: "object"
                            description: "As in pod.spec.affinity."
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  operator:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                    description: "As in pod.spec.affinity."
                                                type: "object"
                                              type: "array"
                                              description: "As in pod.spec.affinity."
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                              description: "As in pod.spec.affinity."
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                        matchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        mismatchLabelKeys:
                                          items:
                                            type: "string"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  operator:
                                                    type: "string"
                                                    description: "As in pod.spec.affinity."
                                                  values:
                                                    items:
                                                      type: "string"
                                                    type: "array"
                                                    description: "As in pod.spec.affinity."
                                                type: "object"
                                              type: "array"
                                              description: "As in pod.spec.affinity."
                                            matchLabels:
                                              additionalProperties:
                                                type: "string"
                                              type: "object"
                                              description: "As in pod.spec.affinity."
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                        namespaces:
                                          items:
                                            type: "string"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        topologyKey:
                                          type: "string"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    weight:
                                      type: "integer"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                type: "array"
                                description: "As in pod.spec.affinity."
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    matchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    mismatchLabelKeys:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              operator:
                                                type: "string"
                                                description: "As in pod.spec.affinity."
                                              values:
                                                items:
                                                  type: "string"
                                                type: "array"
                                                description: "As in pod.spec.affinity."
                                            type: "object"
                                          type: "array"
                                          description: "As in pod.spec.affinity."
                                        matchLabels:
                                          additionalProperties:
                                            type: "string"
                                          type: "object"
                                          description: "As in pod.spec.affinity."
                                      type: "object"
                                      description: "As in pod.spec.affinity."
                                    namespaces:
                                      items:
                                        type: "string"
                                      type: "array"
                                      description: "As in pod.spec.affinity."
                                    topologyKey:
                                      type: "string"
                                      description: "As in pod.spec.affinity."
                                  type: "object"
                                type: "array"
                                description: "As in pod.spec.affinity."
                            type: "object"
                            description: "As in pod.spec.affinity."
                        type: "object"
                      annotations:
                        additionalProperties:
                          type: "string"
                        description: "More annotations."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io"
                          rule: "self.all(k, !k.contains('redisha.io/'))"
                      labels:
                        additionalProperties:
                          type: "string"
                        description: "More labels."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io, and\
                            \ app.kubernetes.io/name, instance, component and managed-by"
                          rule: "self.all(k, !k.contains('redisha.io/')) && self.all(k,\
                            \ !k.matches('^app[.]kubernetes[.]io/(name|instance|component|managed-by)$'))"
                      nodeSelector:
                        additionalProperties:
                          type: "string"
                        description: "Labels that a node must have."
                        type: "object"
                      priorityClassName:
                        description: "The pods' PriorityClass."
                        type: "string"
                      resources:
                        description: "The engine's CPU and memory."
                        properties:
                          limits:
                            description: "Default: no CPU limit, and the memory that\
                              \ the engine needs. Less is refused."
                            properties:
                              cpu:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                description: "Cores, such as 2 or 500m."
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: "must be a quantity of cores, such as 2\
                                    \ or 500m"
                                  rule: "type(self) == int ? self >= 0 : self.matches('^([0-9]{1,7}m|[0-9]{1,4}([.][0-9]{1,3})?)$')"
                              memory:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                description: "Bytes, such as 1Gi."
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: "must be a quantity of bytes up to 64Ti,\
                                    \ such as 1Gi"
                                  rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                                    \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                                    \ > 0.0 && (type(self) == int ? double(self) :\
                                    \ quantity(self).asApproximateFloat()) <= 65536.0\
                                    \ * 1073741824.0"
                            type: "object"
                          requests:
                            description: "What the scheduler reserves. Default: a\
                              \ little CPU, and the memory limit."
                            properties:
                              cpu:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                description: "Cores, such as 2 or 500m."
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: "must be a quantity of cores, such as 2\
                                    \ or 500m"
                                  rule: "type(self) == int ? self >= 0 : self.matches('^([0-9]{1,7}m|[0-9]{1,4}([.][0-9]{1,3})?)$')"
                              memory:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                description: "Bytes, such as 1Gi."
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: "must be a quantity of bytes up to 64Ti,\
                                    \ such as 1Gi"
                                  rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                                    \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                                    \ > 0.0 && (type(self) == int ? double(self) :\
                                    \ quantity(self).asApproximateFloat()) <= 65536.0\
                                    \ * 1073741824.0"
                            type: "object"
                        type: "object"
                      tolerations:
                        description: "As in a Pod."
                        items:
                          properties:
                            effect:
                              type: "string"
                              description: "As in pod.spec.tolerations."
                            key:
                              type: "string"
                              description: "As in pod.spec.tolerations."
                            operator:
                              type: "string"
                              description: "As in pod.spec.tolerations."
                            tolerationSeconds:
                              type: "integer"
                              description: "As in pod.spec.tolerations."
                            value:
                              type: "string"
                              description: "As in pod.spec.tolerations."
                          type: "object"
                        type: "array"
                      topologySpreadConstraints:
                        description: "As in a Pod. Default: over nodes and zones,\
                          \ where there is room."
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: "string"
                                        description: "As in pod.spec.topologySpreadConstraints."
                                      operator:
                                        type: "string"
                                        description: "As in pod.spec.topologySpreadConstraints."
                                      values:
                                        items:
                                          type: "string"
                                        type: "array"
                                        description: "As in pod.spec.topologySpreadConstraints."
                                    type: "object"
                                  type: "array"
                                  description: "As in pod.spec.topologySpreadConstraints."
                                matchLabels:
                                  additionalProperties:
                                    type: "string"
                                  type: "object"
                                  description: "As in pod.spec.topologySpreadConstraints."
                              type: "object"
                              description: "As in pod.spec.topologySpreadConstraints."
                            matchLabelKeys:
                              items:
                                type: "string"
                              type: "array"
                              description: "As in pod.spec.topologySpreadConstraints."
                            maxSkew:
                              type: "integer"
                              description: "As in pod.spec.topologySpreadConstraints."
                            minDomains:
                              type: "integer"
                              description: "As in pod.spec.topologySpreadConstraints."
                            nodeAffinityPolicy:
                              type: "string"
                              description: "As in pod.spec.topologySpreadConstraints."
                            nodeTaintsPolicy:
                              type: "string"
                              description: "As in pod.spec.topologySpreadConstraints."
                            topologyKey:
                              type: "string"
                              description: "As in pod.spec.topologySpreadConstraints."
                            whenUnsatisfiable:
                              type: "string"
                              description: "As in pod.spec.topologySpreadConstraints."
                          type: "object"
                        type: "array"
                    type: "object"
                  quorum:
                    description: "Sentinels that must agree that the master is down.\
                      \ Default: a majority."
                    minimum: 1.0
                    type: "integer"
                  replicas:
                    default: 3
                    description: "Sentinel pods. Three survive the loss of one."
                    maximum: 9.0
                    minimum: 1.0
                    type: "integer"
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
              services:
                description: "Options of the Services that clients use."
                properties:
                  master:
                    description: "The Service NAME-master."
                    properties:
                      annotations:
                        additionalProperties:
                          type: "string"
                        description: "More annotations."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io"
                          rule: "self.all(k, !k.contains('redisha.io/'))"
                      externalTrafficPolicy:
                        description: "Cluster or Local, for a NodePort or a LoadBalancer."
                        pattern: "^(Cluster|Local)$"
                        type: "string"
                      labels:
                        additionalProperties:
                          type: "string"
                        description: "More labels."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io, and\
                            \ app.kubernetes.io/name, instance, component and managed-by"
                          rule: "self.all(k, !k.contains('redisha.io/')) && self.all(k,\
                            \ !k.matches('^app[.]kubernetes[.]io/(name|instance|component|managed-by)$'))"
                      loadBalancerClass:
                        description: "Which controller serves a LoadBalancer."
                        type: "string"
                      loadBalancerSourceRanges:
                        description: "The CIDR ranges that may reach a LoadBalancer."
                        items:
                          type: "string"
                        type: "array"
                      trafficDistribution:
                        description: "As in a Service, such as PreferClose for reads\
                          \ in the client's zone."
                        type: "string"
                      type:
                        description: "ClusterIP, NodePort or LoadBalancer. Default:\
                          \ ClusterIP."
                        pattern: "^(ClusterIP|NodePort|LoadBalancer)$"
                        type: "string"
                    type: "object"
                  replicas:
                    description: "The Service NAME-replicas."
                    properties:
                      annotations:
                        additionalProperties:
                          type: "string"
                        description: "More annotations."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io"
                          rule: "self.all(k, !k.contains('redisha.io/'))"
                      externalTrafficPolicy:
                        description: "Cluster or Local, for a NodePort or a LoadBalancer."
                        pattern: "^(Cluster|Local)$"
                        type: "string"
                      labels:
                        additionalProperties:
                          type: "string"
                        description: "More labels."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io, and\
                            \ app.kubernetes.io/name, instance, component and managed-by"
                          rule: "self.all(k, !k.contains('redisha.io/')) && self.all(k,\
                            \ !k.matches('^app[.]kubernetes[.]io/(name|instance|component|managed-by)$'))"
                      loadBalancerClass:
                        description: "Which controller serves a LoadBalancer."
                        type: "string"
                      loadBalancerSourceRanges:
                        description: "The CIDR ranges that may reach a LoadBalancer."
                        items:
                          type: "string"
                        type: "array"
                      trafficDistribution:
                        description: "As in a Service, such as PreferClose for reads\
                          \ in the client's zone."
                        type: "string"
                      type:
                        description: "ClusterIP, NodePort or LoadBalancer. Default:\
                          \ ClusterIP."
                        pattern: "^(ClusterIP|NodePort|LoadBalancer)$"
                        type: "string"
                    type: "object"
                  sentinel:
                    description: "The Service NAME-sentinel."
                    properties:
                      annotations:
                        additionalProperties:
                          type: "string"
                        description: "More annotations."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io"
                          rule: "self.all(k, !k.contains('redisha.io/'))"
                      externalTrafficPolicy:
                        description: "Cluster or Local, for a NodePort or a LoadBalancer."
                        pattern: "^(Cluster|Local)$"
                        type: "string"
                      labels:
                        additionalProperties:
                          type: "string"
                        description: "More labels."
                        maxProperties: 64
                        type: "object"
                        x-kubernetes-validations:
                        - message: "the operator owns the keys under redisha.io, and\
                            \ app.kubernetes.io/name, instance, component and managed-by"
                          rule: "self.all(k, !k.contains('redisha.io/')) && self.all(k,\
                            \ !k.matches('^app[.]kubernetes[.]io/(name|instance|component|managed-by)$'))"
                      loadBalancerClass:
                        description: "Which controller serves a LoadBalancer."
                        type: "string"
                      loadBalancerSourceRanges:
                        description: "The CIDR ranges that may reach a LoadBalancer."
                        items:
                          type: "string"
                        type: "array"
                      trafficDistribution:
                        description: "As in a Service, such as PreferClose for reads\
                          \ in the client's zone."
                        type: "string"
                      type:
                        description: "ClusterIP, NodePort or LoadBalancer. Default:\
                          \ ClusterIP."
                        pattern: "^(ClusterIP|NodePort|LoadBalancer)$"
                        type: "string"
                    type: "object"
                type: "object"
              source:
                description: "An outside Redis to follow, read-only. Removing it cuts\
                  \ over. Only at creation."
                properties:
                  host:
                    description: "The name or IP address of the master to follow."
                    maxLength: 253
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a host name or an IP address, with no scheme\
                        \ and no port"
                      rule: "self.matches('^[A-Za-z0-9][-._A-Za-z0-9]*$') || self.matches('^[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]+$')"
                  passwordSecret:
                    description: "The password to log in with."
                    properties:
                      key:
                        default: "password"
                        description: "The key that holds the password."
                        maxLength: 253
                        pattern: "^[-._A-Za-z0-9]+$"
                        type: "string"
                      name:
                        description: "A Secret in this namespace."
                        maxLength: 253
                        pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                        type: "string"
                    required:
                    - "name"
                    type: "object"
                  port:
                    default: 6379
                    description: "Its port."
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  tls:
                    description: "Dial with TLS. An empty object trusts the public\
                      \ authorities."
                    properties:
                      secretName:
                        description: "A Secret with the ca.crt to trust, the tls.crt\
                          \ and tls.key to show, or both."
                        maxLength: 253
                        pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                        type: "string"
                      verifyName:
                        default: true
                        description: "Whether the source's certificate must name the\
                          \ host."
                        type: "boolean"
                    type: "object"
                  user:
                    description: "The user to log in as. It needs +psync +replconf\
                      \ +info."
                    maxLength: 256
                    pattern: "^[^[:space:][:cntrl:]]+$"
                    type: "string"
                required:
                - "host"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".passwordSecret"
                  message: "a user needs a password"
                  reason: "FieldValueRequired"
                  rule: "!has(self.user) || has(self.passwordSecret)"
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
                      \ rounded up to Gi. It never shrinks."
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: "must be a quantity of bytes up to 64Ti, such as 1Gi"
                      rule: "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))\
                        \ && (type(self) == int ? double(self) : quantity(self).asApproximateFloat())\
                        \ <= 65536.0 * 1073741824.0"
                  storageClassName:
                    description: "The volumes' storage class. Default: the cluster's\
                      \ default. Fixed at creation."
                    maxLength: 253
                    type: "string"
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
                - fieldPath: ".storageClassName"
                  message: "cannot be changed"
                  rule: "has(self.storageClassName) ? has(oldSelf.storageClassName)\
                    \ && self.storageClassName == oldSelf.storageClassName : !has(oldSelf.storageClassName)"
                default:
                  ephemeral: false
                  fsync: "Always"
                  whenDeleted: "Retain"
              tls:
                description: "TLS for clients, replication, sentinels and the operator,\
                  \ on the usual ports."
                properties:
                  allowClearText:
                    default: false
                    description: "Also take clients without TLS, on the same ports,\
                      \ while they are being moved."
                    type: "boolean"
                  secretName:
                    description: "A Secret in this namespace with tls.crt, tls.key\
                      \ and perhaps ca.crt, as cert-manager makes."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                    type: "string"
                required:
                - "secretName"
                type: "object"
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
            - fieldPath: ".replication.priorities"
              message: "must leave one of the spec.replicas pods above 0, or none\
                \ could be master"
              rule: "!has(self.replication.priorities) || [0, 1, 2, 3, 4, 5, 6, 7,\
                \ 8, 9, 10, 11, 12, 13, 14].exists(i, i < self.replicas && (i >= size(self.replication.priorities)\
                \ || self.replication.priorities[i] > 0))"
            - fieldPath: ".restore"
              message: "can be set only at creation, so that it never replaces live\
                \ data. Restore into a new RedisHA"
              reason: "FieldValueForbidden"
              rule: "!has(self.restore) || (has(oldSelf.restore) && self.restore ==\
                \ oldSelf.restore)"
            - fieldPath: ".source"
              message: "can be set only when the group is created, since it replaces\
                \ the data"
              reason: "FieldValueForbidden"
              rule: "!has(self.source) || has(oldSelf.source)"
            - fieldPath: ".source"
              message: "a group starts either from spec.source or from spec.restore"
              rule: "!(has(self.source) && has(self.restore))"
            description: "The group that is wanted. Every field has a safe default."
            default:
              auth:
                overlap: "24h"
              config: {}
              maxMemory: "256Mi"
              paused: false
              replaceAfter: "5m"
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
                  fullSyncs:
                    description: "Replicas that were sent all the data, since the\
                      \ master's process started."
                    type: "integer"
                  observedWriteRate:
                    description: "The peak in the last hour: bytes of writes a second\
                      \ over one reconnectTime, rounded down to Ki."
                    type: "string"
                  partialSyncs:
                    description: "Replicas that resumed from the backlog, since the\
                      \ master's process started."
                    type: "integer"
                  size:
                    description: "The master's repl-backlog-size."
                    type: "string"
                type: "object"
              conditions:
                description: "Ready, Reconciling, Stalled, Degraded, FailoverPossible,\
                  \ PossibleDataLoss and BacklogSufficient."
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
                  \ Absent until there is a master."
                properties:
                  group:
                    description: "The ID that the group took when it was founded.\
                      \ Absent until there is a quorum."
                    type: "string"
                  lossTerm:
                    description: "The latest term that began with a possible loss,\
                      \ or 0."
                    type: "integer"
                  origin:
                    description: "The replication ID of the master that the data began\
                      \ with, or the first one seen."
                    type: "string"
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
              source:
                description: "How far the slowest pod is behind spec.source. Absent\
                  \ once the group has cut over."
                properties:
                  lagBytes:
                    description: "In bytes. Absent until every pod has reached the\
                      \ source."
                    type: "integer"
                  lagSeconds:
                    description: "In time. Absent until every pod has caught up once."
                    type: "integer"
                type: "object"
              summary:
                description: "Healthy, FollowingSource, or the reason of the condition\
                  \ that most needs attention."
                type: "string"
              volumeSize:
                description: "The size of the smallest volume. Absent while there\
                  \ is none."
                maxLength: 32
                type: "string"
            type: "object"
            description: "What the operator last saw of the group."
            default:
              observedGeneration: -1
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
        - fieldPath: ".spec.storage.size"
          message: "volumes never shrink"
          messageExpression: "'volumes never shrink, and these have ' + oldSelf.status.volumeSize"
          rule: "!has(self.spec.storage.size) || !has(oldSelf.status) || !has(oldSelf.status.volumeSize)\
            \ || (has(oldSelf.spec.storage.size) && self.spec.storage.size == oldSelf.spec.storage.size)\
            \ || (type(self.spec.storage.size) == int ? double(self.spec.storage.size)\
            \ : isQuantity(self.spec.storage.size) ? quantity(self.spec.storage.size).asApproximateFloat()\
            \ : 0.0) >= quantity(oldSelf.status.volumeSize).asApproximateFloat()"
        - message: "spec.auth.passwordSecret must not be NAME-auth or NAME-internal,\
            \ which the operator writes"
          rule: "!has(self.spec.auth.passwordSecret) || !self.spec.auth.passwordSecret.name.startsWith(self.metadata.name)\
            \ || !(self.spec.auth.passwordSecret.name.substring(size(self.metadata.name))\
            \ in ['-auth', '-internal'])"
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.selector"
        specReplicasPath: ".spec.replicas"
        statusReplicasPath: ".status.replicas"
      status: {}
