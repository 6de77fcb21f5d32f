- name: a-claim-stays-while-a-pod-uses-it
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/nodes
      body: {metadata: {name: node-$id}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: used}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: $id}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: wanted}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: $id}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: placed}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}], nodeName: node-$id, terminationGracePeriodSeconds: 0, volumes: [{name: v, persistentVolumeClaim: {claimName: used}}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: waiting}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: wanted}}]}
      only: [message]
    - request: DELETE /api/v1/namespaces/$ns/persistentvolumeclaims/used
      only: []
    - request: DELETE /api/v1/namespaces/$ns/persistentvolumeclaims/wanted
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/wanted
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/used
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: DELETE /api/v1/namespaces/$ns/pods/placed
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/used
      until: {code: 404}
      patience: 60

- name: a-removed-finalizer-comes-back
  steps:
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: a}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: $id}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/persistentvolumeclaims/a
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/a
      until: {body.metadata.finalizers: [kubernetes.io/pvc-protection]}
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]

- name: an-unbound-volume-goes
  steps:
    - request: POST /api/v1/persistentvolumes
      body:
        metadata: {name: volume-$id}
        spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: $id, hostPath: {path: /x}}
      only: [message]
    - request: DELETE /api/v1/persistentvolumes/volume-$id
      only: []
    - request: GET /api/v1/persistentvolumes/volume-$id
      until: {code: 404}
      patience: 60

- name: an-attributes-class-stays-while-named
  steps:
    - request: POST /apis/storage.k8s.io/v1/volumeattributesclasses
      body: {metadata: {name: used-$id}, driverName: d, parameters: {a: b}}
      only: [message]
    - request: POST /apis/storage.k8s.io/v1/volumeattributesclasses
      body: {metadata: {name: idle-$id}, driverName: d, parameters: {a: b}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: a}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: $id, volumeAttributesClassName: used-$id}
      only: [message]
    - request: DELETE /apis/storage.k8s.io/v1/volumeattributesclasses/idle-$id
      only: []
    - request: GET /apis/storage.k8s.io/v1/volumeattributesclasses/idle-$id
      until: {code: 404}
      patience: 60
    - request: DELETE /apis/storage.k8s.io/v1/volumeattributesclasses/used-$id
      only: []
    - request: GET /apis/storage.k8s.io/v1/volumeattributesclasses/used-$id
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: DELETE /api/v1/namespaces/$ns/persistentvolumeclaims/a
      only: []
    - request: GET /apis/storage.k8s.io/v1/volumeattributesclasses/used-$id
      until: {code: 404}
      patience: 60
