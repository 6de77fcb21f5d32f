# Written by tools/write_policy_definitions.py from domain/policy/definitions.py.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: overridepolicies.policy.kcloudlabs.io
spec:
  group: policy.kcloudlabs.io
  scope: Namespaced
  names:
    kind: OverridePolicy
    listKind: OverridePolicyList
    plural: overridepolicies
    singular: overridepolicy
    shortNames:
    - op
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Changes objects of its own namespace as they are written.
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              resourceSelectors:
                description: Any one must match. None means all objects.
                type: array
                items:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    namespace:
                      type: string
                    name:
                      description: If it is given, the label and field selectors are ignored.
                      type: string
                    labelSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              values:
                                type: array
                                items:
                                  type: string
                            required:
                            - key
                            - operator
                    fieldSelector:
                      type: object
                      properties:
                        matchFields:
                          description: Dotted paths, each with the text that it must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              field:
                                type: string
                              operator:
                                description: In, NotIn, Exists or DoesNotExist.
                                type: string
                              value:
                                type: array
                                items:
                                  type: string
                            required:
                            - field
                            - operator
                  required:
                  - apiVersion
                  - kind
              overrideRules:
                type: array
                items:
                  type: object
                  properties:
                    targetOperations:
                      description: CREATE, UPDATE, DELETE, CONNECT, or * alone. None means all.
                      type: array
                      items:
                        type: string
                    overriders:
                      description: They run in the order template, cue, plaintext, origin.
                      type: object
                      properties:
                        template:
                          type: object
                          properties:
                            type:
                              description: annotations, labels, resources, resourcesOversell, tolerations or affinity.
                              type: string
                            operation:
                              description: add, replace or remove.
                              type: string
                            path:
                              description: The key of the annotation or label.
                              type: string
                            value:
                              description: A constant. Set one of its fields.
                              type: object
                              properties:
                                string:
                                  type: string
                                integer:
                                  type: integer
                                float:
                                  description: A number in a string.
                                  type: string
                                boolean:
                                  type: boolean
                                stringSlice:
                                  type: array
                                  items:
                                    type: string
                                integerSlice:
                                  type: array
                                  items:
                                    type: integer
                                floatSlice:
                                  type: array
                                  items:
                                    type: string
                                stringMap:
                                  type: object
                                  additionalProperties:
                                    type: string
                            valueRef:
                              type: object
                              properties:
                                path:
                                  description: Such as /spec/replicas or spec.containers[0].image.
                                  type: string
                                k8s:
                                  description: The object to read, by name or by labels.
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      description: If it is given, the label and field selectors are ignored.
                                      type: string
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - key
                                            - operator
                                    fieldSelector:
                                      type: object
                                      properties:
                                        matchFields:
                                          description: Dotted paths, each with the text that it must have.
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              field:
                                                type: string
                                              operator:
                                                description: In, NotIn, Exists or DoesNotExist.
                                                type: string
                                              value:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - field
                                            - operator
                                  required:
                                  - apiVersion
                                  - kind
                                http:
                                  type: object
                                  properties:
                                    url:
                                      description: "{{field.path}} after the host stands for that field of the object."
                                      type: string
                                    method:
                                      description: GET, the default, or POST.
                                      type: string
                                    header:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    params:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    body:
                                      description: Sent as JSON.
                                      x-kubernetes-preserve-unknown-fields: true
                                    auth:
                                      type: object
                                      properties:
                                        staticToken:
                                          description: A bearer token. It outranks authUrl.
                                          type: string
                                        authUrl:
                                          description: Where a token is fetched, with the username and password.
                                          type: string
                                        username:
                                          type: string
                                        password:
                                          type: string
                                        expireDuration:
                                          description: The lifetime of a token that comes without one, such as 10m.
                                          type: string
                                        token:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                        expireAt:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                from:
                                  description: current, old, owner, k8s or http.
                                  type: string
                            resources:
                              type: object
                              properties:
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                claims:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                            resourcesOversell:
                              description: Requests as fractions of the limits, from 0 to 1.
                              type: object
                              properties:
                                cpuFactor:
                                  type: string
                                memoryFactor:
                                  type: string
                                diskFactor:
                                  type: string
                            tolerations:
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                  tolerationSeconds:
                                    type: integer
                            affinity:
                              type: object
                              properties:
                                nodeAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: object
                                      properties:
                                        nodeSelectorTerms:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                              matchFields:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          weight:
                                            type: integer
                                          preference:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                              matchFields:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                podAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          topologyKey:
                                            type: string
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                        required:
                                        - topologyKey
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          weight:
                                            type: integer
                                          podAffinityTerm:
                                            type: object
                                            properties:
                                              topologyKey:
                                                type: string
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - topologyKey
                                podAntiAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          topologyKey:
                                            type: string
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                        required:
                                        - topologyKey
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          weight:
                                            type: integer
                                          podAffinityTerm:
                                            type: object
                                            properties:
                                              topologyKey:
                                                type: string
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - topologyKey
                        renderedCue:
                          description: Accepted for Kinitiras's sake, and ignored.
                          type: string
                        cue:
                          description: CUE that reads object and oldObject, and gives the list patches.
                          type: string
                        plaintext:
                          description: JSON Patch that creates missing parents and ignores missing removals.
                          type: array
                          items:
                            type: object
                            properties:
                              op:
                                description: add, replace or remove.
                                type: string
                              path:
                                type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - op
                            - path
                        origin:
                          description: Changes to well-known fields.
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                description: The field that holds the value; resourceOversell reads resourcesOversell.
                                type: string
                              operation:
                                description: add, replace or remove.
                                type: string
                              replace:
                                description: Overwrite the whole map or list, whatever the operation.
                                type: boolean
                              containerCount:
                                description: Which container, from 0.
                                type: integer
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                    tolerationSeconds:
                                      type: integer
                              hostNetwork:
                                type: boolean
                              schedulerName:
                                type: string
                              affinity:
                                type: object
                                properties:
                                  nodeAffinity:
                                    type: object
                                    properties:
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: object
                                        properties:
                                          nodeSelectorTerms:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            weight:
                                              type: integer
                                            preference:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                  podAffinity:
                                    type: object
                                    properties:
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            topologyKey:
                                              type: string
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                          required:
                                          - topologyKey
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            weight:
                                              type: integer
                                            podAffinityTerm:
                                              type: object
                                              properties:
                                                topologyKey:
                                                  type: string
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                              - topologyKey
                                  podAntiAffinity:
                                    type: object
                                    properties:
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            topologyKey:
                                              type: string
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                          required:
                                          - topologyKey
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            weight:
                                              type: integer
                                            podAffinityTerm:
                                              type: object
                                              properties:
                                                topologyKey:
                                                  type: string
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                              - topologyKey
                              topologySpreadConstraints:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    maxSkew:
                                      type: integer
                                    topologyKey:
                                      type: string
                                    whenUnsatisfiable:
                                      type: string
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - key
                                            - operator
                                    matchLabelKeys:
                                      type: array
                                      items:
                                        type: string
                                    minDomains:
                                      type: integer
                                    nodeAffinityPolicy:
                                      type: string
                                    nodeTaintsPolicy:
                                      type: string
                              resourceRequirements:
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                  claims:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      required:
                                      - name
                              resourcesOversell:
                                description: For requests and limits, each resource's factor.
                                type: object
                                additionalProperties:
                                  type: object
                                  additionalProperties:
                                    type: string
                  required:
                  - overriders
            required:
            - overrideRules
        required:
        - spec
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusteroverridepolicies.policy.kcloudlabs.io
spec:
  group: policy.kcloudlabs.io
  scope: Cluster
  names:
    kind: ClusterOverridePolicy
    listKind: ClusterOverridePolicyList
    plural: clusteroverridepolicies
    singular: clusteroverridepolicy
    shortNames:
    - cop
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Changes objects of the cluster as they are written.
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              resourceSelectors:
                description: Any one must match. None means all objects.
                type: array
                items:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    namespace:
                      type: string
                    name:
                      description: If it is given, the label and field selectors are ignored.
                      type: string
                    labelSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              values:
                                type: array
                                items:
                                  type: string
                            required:
                            - key
                            - operator
                    fieldSelector:
                      type: object
                      properties:
                        matchFields:
                          description: Dotted paths, each with the text that it must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              field:
                                type: string
                              operator:
                                description: In, NotIn, Exists or DoesNotExist.
                                type: string
                              value:
                                type: array
                                items:
                                  type: string
                            required:
                            - field
                            - operator
                  required:
                  - apiVersion
                  - kind
              overrideRules:
                type: array
                items:
                  type: object
                  properties:
                    targetOperations:
                      description: CREATE, UPDATE, DELETE, CONNECT, or * alone. None means all.
                      type: array
                      items:
                        type: string
                    overriders:
                      description: They run in the order template, cue, plaintext, origin.
                      type: object
                      properties:
                        template:
                          type: object
                          properties:
                            type:
                              description: annotations, labels, resources, resourcesOversell, tolerations or affinity.
                              type: string
                            operation:
                              description: add, replace or remove.
                              type: string
                            path:
                              description: The key of the annotation or label.
                              type: string
                            value:
                              description: A constant. Set one of its fields.
                              type: object
                              properties:
                                string:
                                  type: string
                                integer:
                                  type: integer
                                float:
                                  description: A number in a string.
                                  type: string
                                boolean:
                                  type: boolean
                                stringSlice:
                                  type: array
                                  items:
                                    type: string
                                integerSlice:
                                  type: array
                                  items:
                                    type: integer
                                floatSlice:
                                  type: array
                                  items:
                                    type: string
                                stringMap:
                                  type: object
                                  additionalProperties:
                                    type: string
                            valueRef:
                              type: object
                              properties:
                                path:
                                  description: Such as /spec/replicas or spec.containers[0].image.
                                  type: string
                                k8s:
                                  description: The object to read, by name or by labels.
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      description: If it is given, the label and field selectors are ignored.
                                      type: string
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - key
                                            - operator
                                    fieldSelector:
                                      type: object
                                      properties:
                                        matchFields:
                                          description: Dotted paths, each with the text that it must have.
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              field:
                                                type: string
                                              operator:
                                                description: In, NotIn, Exists or DoesNotExist.
                                                type: string
                                              value:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - field
                                            - operator
                                  required:
                                  - apiVersion
                                  - kind
                                http:
                                  type: object
                                  properties:
                                    url:
                                      description: "{{field.path}} after the host stands for that field of the object."
                                      type: string
                                    method:
                                      description: GET, the default, or POST.
                                      type: string
                                    header:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    params:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    body:
                                      description: Sent as JSON.
                                      x-kubernetes-preserve-unknown-fields: true
                                    auth:
                                      type: object
                                      properties:
                                        staticToken:
                                          description: A bearer token. It outranks authUrl.
                                          type: string
                                        authUrl:
                                          description: Where a token is fetched, with the username and password.
                                          type: string
                                        username:
                                          type: string
                                        password:
                                          type: string
                                        expireDuration:
                                          description: The lifetime of a token that comes without one, such as 10m.
                                          type: string
                                        token:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                        expireAt:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                from:
                                  description: current, old, owner, k8s or http.
                                  type: string
                            resources:
                              type: object
                              properties:
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                claims:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                            resourcesOversell:
                              description: Requests as fractions of the limits, from 0 to 1.
                              type: object
                              properties:
                                cpuFactor:
                                  type: string
                                memoryFactor:
                                  type: string
                                diskFactor:
                                  type: string
                            tolerations:
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                  tolerationSeconds:
                                    type: integer
                            affinity:
                              type: object
                              properties:
                                nodeAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: object
                                      properties:
                                        nodeSelectorTerms:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                              matchFields:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          weight:
                                            type: integer
                                          preference:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                              matchFields:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                podAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          topologyKey:
                                            type: string
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                        required:
                                        - topologyKey
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          weight:
                                            type: integer
                                          podAffinityTerm:
                                            type: object
                                            properties:
                                              topologyKey:
                                                type: string
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - topologyKey
                                podAntiAffinity:
                                  type: object
                                  properties:
                                    requiredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          topologyKey:
                                            type: string
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                  - key
                                                  - operator
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                        required:
                                        - topologyKey
                                    preferredDuringSchedulingIgnoredDuringExecution:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          weight:
                                            type: integer
                                          podAffinityTerm:
                                            type: object
                                            properties:
                                              topologyKey:
                                                type: string
                                              labelSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaceSelector:
                                                type: object
                                                properties:
                                                  matchLabels:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                                  matchExpressions:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        operator:
                                                          type: string
                                                        values:
                                                          type: array
                                                          items:
                                                            type: string
                                                      required:
                                                      - key
                                                      - operator
                                              namespaces:
                                                type: array
                                                items:
                                                  type: string
                                              matchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                              mismatchLabelKeys:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - topologyKey
                        renderedCue:
                          description: Accepted for Kinitiras's sake, and ignored.
                          type: string
                        cue:
                          description: CUE that reads object and oldObject, and gives the list patches.
                          type: string
                        plaintext:
                          description: JSON Patch that creates missing parents and ignores missing removals.
                          type: array
                          items:
                            type: object
                            properties:
                              op:
                                description: add, replace or remove.
                                type: string
                              path:
                                type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - op
                            - path
                        origin:
                          description: Changes to well-known fields.
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                description: The field that holds the value; resourceOversell reads resourcesOversell.
                                type: string
                              operation:
                                description: add, replace or remove.
                                type: string
                              replace:
                                description: Overwrite the whole map or list, whatever the operation.
                                type: boolean
                              containerCount:
                                description: Which container, from 0.
                                type: integer
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                    tolerationSeconds:
                                      type: integer
                              hostNetwork:
                                type: boolean
                              schedulerName:
                                type: string
                              affinity:
                                type: object
                                properties:
                                  nodeAffinity:
                                    type: object
                                    properties:
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: object
                                        properties:
                                          nodeSelectorTerms:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            weight:
                                              type: integer
                                            preference:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                  podAffinity:
                                    type: object
                                    properties:
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            topologyKey:
                                              type: string
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                          required:
                                          - topologyKey
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            weight:
                                              type: integer
                                            podAffinityTerm:
                                              type: object
                                              properties:
                                                topologyKey:
                                                  type: string
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                              - topologyKey
                                  podAntiAffinity:
                                    type: object
                                    properties:
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            topologyKey:
                                              type: string
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                    required:
                                                    - key
                                                    - operator
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                          required:
                                          - topologyKey
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            weight:
                                              type: integer
                                            podAffinityTerm:
                                              type: object
                                              properties:
                                                topologyKey:
                                                  type: string
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                        required:
                                                        - key
                                                        - operator
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                              - topologyKey
                              topologySpreadConstraints:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    maxSkew:
                                      type: integer
                                    topologyKey:
                                      type: string
                                    whenUnsatisfiable:
                                      type: string
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - key
                                            - operator
                                    matchLabelKeys:
                                      type: array
                                      items:
                                        type: string
                                    minDomains:
                                      type: integer
                                    nodeAffinityPolicy:
                                      type: string
                                    nodeTaintsPolicy:
                                      type: string
                              resourceRequirements:
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                  claims:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      required:
                                      - name
                              resourcesOversell:
                                description: For requests and limits, each resource's factor.
                                type: object
                                additionalProperties:
                                  type: object
                                  additionalProperties:
                                    type: string
                  required:
                  - overriders
            required:
            - overrideRules
        required:
        - spec
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clustervalidatepolicies.policy.kcloudlabs.io
spec:
  group: policy.kcloudlabs.io
  scope: Cluster
  names:
    kind: ClusterValidatePolicy
    listKind: ClusterValidatePolicyList
    plural: clustervalidatepolicies
    singular: clustervalidatepolicy
    shortNames:
    - cvp
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Refuses objects of the cluster as they are written.
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              resourceSelectors:
                description: Any one must match. None means all objects.
                type: array
                items:
                  type: object
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    namespace:
                      type: string
                    name:
                      description: If it is given, the label and field selectors are ignored.
                      type: string
                    labelSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              values:
                                type: array
                                items:
                                  type: string
                            required:
                            - key
                            - operator
                    fieldSelector:
                      type: object
                      properties:
                        matchFields:
                          description: Dotted paths, each with the text that it must have.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              field:
                                type: string
                              operator:
                                description: In, NotIn, Exists or DoesNotExist.
                                type: string
                              value:
                                type: array
                                items:
                                  type: string
                            required:
                            - field
                            - operator
                  required:
                  - apiVersion
                  - kind
              validateRules:
                type: array
                items:
                  type: object
                  properties:
                    targetOperations:
                      description: CREATE, UPDATE, DELETE, CONNECT, or * alone. None means all.
                      type: array
                      items:
                        type: string
                    template:
                      type: object
                      properties:
                        type:
                          description: Always condition.
                          type: string
                        condition:
                          type: object
                          properties:
                            cond:
                              description: Exist, NotExist, Equal, NotEqual, In, NotIn, Gt, Gte, Lt or Lte.
                              type: string
                            dataRef:
                              type: object
                              properties:
                                path:
                                  description: Such as /spec/replicas or spec.containers[0].image.
                                  type: string
                                k8s:
                                  description: The object to read, by name or by labels.
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      description: If it is given, the label and field selectors are ignored.
                                      type: string
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - key
                                            - operator
                                    fieldSelector:
                                      type: object
                                      properties:
                                        matchFields:
                                          description: Dotted paths, each with the text that it must have.
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              field:
                                                type: string
                                              operator:
                                                description: In, NotIn, Exists or DoesNotExist.
                                                type: string
                                              value:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - field
                                            - operator
                                  required:
                                  - apiVersion
                                  - kind
                                http:
                                  type: object
                                  properties:
                                    url:
                                      description: "{{field.path}} after the host stands for that field of the object."
                                      type: string
                                    method:
                                      description: GET, the default, or POST.
                                      type: string
                                    header:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    params:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    body:
                                      description: Sent as JSON.
                                      x-kubernetes-preserve-unknown-fields: true
                                    auth:
                                      type: object
                                      properties:
                                        staticToken:
                                          description: A bearer token. It outranks authUrl.
                                          type: string
                                        authUrl:
                                          description: Where a token is fetched, with the username and password.
                                          type: string
                                        username:
                                          type: string
                                        password:
                                          type: string
                                        expireDuration:
                                          description: The lifetime of a token that comes without one, such as 10m.
                                          type: string
                                        token:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                        expireAt:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                from:
                                  description: current, old, owner, k8s or http.
                                  type: string
                            value:
                              description: A constant. Set one of its fields.
                              type: object
                              properties:
                                string:
                                  type: string
                                integer:
                                  type: integer
                                float:
                                  description: A number in a string.
                                  type: string
                                boolean:
                                  type: boolean
                                stringSlice:
                                  type: array
                                  items:
                                    type: string
                                integerSlice:
                                  type: array
                                  items:
                                    type: integer
                                floatSlice:
                                  type: array
                                  items:
                                    type: string
                                stringMap:
                                  type: object
                                  additionalProperties:
                                    type: string
                            valueRef:
                              type: object
                              properties:
                                path:
                                  description: Such as /spec/replicas or spec.containers[0].image.
                                  type: string
                                k8s:
                                  description: The object to read, by name or by labels.
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      description: If it is given, the label and field selectors are ignored.
                                      type: string
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - key
                                            - operator
                                    fieldSelector:
                                      type: object
                                      properties:
                                        matchFields:
                                          description: Dotted paths, each with the text that it must have.
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              field:
                                                type: string
                                              operator:
                                                description: In, NotIn, Exists or DoesNotExist.
                                                type: string
                                              value:
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                            - field
                                            - operator
                                  required:
                                  - apiVersion
                                  - kind
                                http:
                                  type: object
                                  properties:
                                    url:
                                      description: "{{field.path}} after the host stands for that field of the object."
                                      type: string
                                    method:
                                      description: GET, the default, or POST.
                                      type: string
                                    header:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    params:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    body:
                                      description: Sent as JSON.
                                      x-kubernetes-preserve-unknown-fields: true
                                    auth:
                                      type: object
                                      properties:
                                        staticToken:
                                          description: A bearer token. It outranks authUrl.
                                          type: string
                                        authUrl:
                                          description: Where a token is fetched, with the username and password.
                                          type: string
                                        username:
                                          type: string
                                        password:
                                          type: string
                                        expireDuration:
                                          description: The lifetime of a token that comes without one, such as 10m.
                                          type: string
                                        token:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                        expireAt:
                                          description: Accepted for Kinitiras's sake, and ignored.
                                          type: string
                                from:
                                  description: current, old, owner, k8s or http.
                                  type: string
                            valueProcess:
                              type: object
                              properties:
                                operation:
                                  description: "+, -, * or /."
                                  type: string
                                operationWith:
                                  description: An integer, or a string such as 0.5 or 50%.
                                  x-kubernetes-int-or-string: true
                            affectMode:
                              description: reject, the default, refuses a hit; allow refuses anything else.
                              type: string
                            message:
                              type: string
                      x-kubernetes-preserve-unknown-fields: true
                    renderedCue:
                      description: Accepted for Kinitiras's sake, and ignored.
                      type: string
                    cue:
                      description: "CUE that reads object and oldObject, and gives validate: {valid, reason}."
                      type: string
            required:
            - validateRules
        required:
        - spec
