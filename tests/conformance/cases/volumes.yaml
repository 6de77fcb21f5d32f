- name: pod-source-defaults
  steps:
    - &template
      request: POST /api/v1/namespaces/$ns/podtemplates
      query: {dryRun: All}
      only: [template.spec.volumes]
      body:
        metadata: {name: a}
        template:
          spec:
            containers: &containers [{name: a, image: a}]
            volumes:
              - {name: a}
              - {name: b, hostPath: {path: /a}}
              - {name: c, secret: {secretName: a}}
              - {name: d, configMap: {name: a}}
              - {name: e, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
              - {name: f, projected: {sources: [{serviceAccountToken: {path: a}}]}}
              - {name: g, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a"}}
              - {name: h, rbd: {monitors: [a], image: a}}
              - {name: i, scaleIO: {gateway: a, system: a, volumeName: a}}
              - {name: j, azureDisk: {diskName: a, diskURI: "https://a"}}
              - name: k
                ephemeral:
                  volumeClaimTemplate:
                    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1500m}}}
              - {name: l, gitRepo: {repository: a}}
              - {name: m, flocker: {datasetName: a}}
              - {name: "n", storageos: {volumeName: a}}
              - {name: o, quobyte: {registry: "a:1,[::1]:2", volume: a}}
              - {name: p, glusterfs: {endpoints: a, path: a}}
              - {name: q, cephfs: {monitors: [a]}}
              - {name: r, photonPersistentDisk: {pdID: a}}
    - <<: *template
      body:
        metadata: {name: a}
        template:
          spec:
            containers: *containers
            volumes:
              - {name: a, configMap: {name: a, items: [{key: a, path: a}, {key: b, path: a/b}, {key: c, path: a/}]}}
              - {name: b, secret: {secretName: a, items: [{key: a, path: a/b}, {key: b, path: a}, {key: c, path: ab}]}}
              - name: c
                projected:
                  sources:
                    - {}
                    - configMap: {name: a, items: [{key: a, path: a}]}
                    - secret: {name: b}
                    - serviceAccountToken: {path: a/token}
                    - downwardAPI: {items: [{path: a/token/b, fieldRef: {fieldPath: metadata.name}}]}

- name: pod-sources
  steps:
    - &pod
      request: POST /api/v1/namespaces/$ns/pods
      query: {dryRun: All}
      body:
        metadata: {name: a}
        spec:
          containers: *containers
          volumes: &empty
            - {name: a, hostPath: {}}
            - {name: a, gitRepo: {}}
            - {name: a, gcePersistentDisk: {}}
            - {name: a, awsElasticBlockStore: {}}
            - {name: a, secret: {}}
            - {name: a, nfs: {}}
            - {name: a, iscsi: {}}
            - {name: a, glusterfs: {}}
            - {name: a, flocker: {}}
            - {name: a, persistentVolumeClaim: {}}
            - {name: a, rbd: {}}
            - {name: a, cinder: {secretRef: {}}}
            - {name: a, cephfs: {}}
            - {name: a, quobyte: {}}
            - {name: a, downwardAPI: {items: [{}]}}
            - {name: a, fc: {}}
            - {name: a, flexVolume: {}}
            - {name: a, configMap: {items: [{}]}}
            - {name: a, azureFile: {}}
            - {name: a, vsphereVolume: {}}
            - {name: a, photonPersistentDisk: {}}
            - {name: a, portworxVolume: {}}
            - {name: a, azureDisk: {}}
            - {name: a, storageos: {secretRef: {}}}
            - {name: a, scaleIO: {}}
            - {name: a, csi: {nodePublishSecretRef: {}}}
            - {name: a, ephemeral: {}}
    - <<: *pod
      body:
        metadata: {name: a}
        spec:
          containers: *containers
          volumes:
            - {name: "", emptyDir: {sizeLimit: "-1"}}
            - {name: B, hostPath: {path: /a/../b, type: Folder}}
            - {name: c, gitRepo: {repository: a, directory: /a/..}}
            - {name: d, gcePersistentDisk: {pdName: a, partition: 256}}
            - {name: e, iscsi: {targetPortal: a, iqn: a, lun: -1, chapAuthSession: true, initiatorName: eui.a}}
            - {name: f, iscsi: {targetPortal: &long aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, iqn: iqn.a, initiatorName: a}}
            - {name: g, fc: {targetWWNs: [a], wwids: [a]}}
            - {name: h, fc: {targetWWNs: [a], lun: 256}}
            - {name: i, quobyte: {registry: "a,b:1:2", volume: a}}
            - {name: j, quobyte: {registry: "a:1", volume: a, tenant: *long}}
            - {name: k, flocker: {datasetName: a/b, datasetUUID: a}}
            - {name: l, flexVolume: {driver: a, options: {K8s.io/a: a}}}
            - {name: m, azureDisk: {diskName: a, diskURI: a, cachingMode: a, kind: Managed}}
            - {name: "n", azureDisk: {diskName: a, diskURI: a, kind: a}}
            - {name: o, storageos: {volumeName: A, volumeNamespace: A}}
            - {name: p, csi: {driver: *long, nodePublishSecretRef: {name: A}}}
            - {name: q, csi: {driver: A_b}}
            - {name: r, emptyDir: {}, cephfs: {}, downwardAPI: {}, gcePersistentDisk: {}, ephemeral: {}}
            - {name: s}
            - {name: s}
    - <<: *pod
      body:
        metadata: {name: a}
        spec:
          containers: *containers
          volumes:
            - {name: a, secret: {secretName: a, defaultMode: 512, items: [{key: a, path: ..a, mode: -1}, {key: a, path: /a}, {key: a, path: ..}]}}
            - name: b
              downwardAPI:
                items:
                  - {path: a, fieldRef: {fieldPath: spec.nodeName}, resourceFieldRef: {resource: limits.cpu}}
                  - {path: b, resourceFieldRef: {resource: limits.cpu}, mode: 512}
            - name: c
              projected:
                sources:
                  - {secret: {items: [{key: a, path: a}]}, configMap: {name: b, items: [{key: a, path: a}]}}
                  - downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}
                  - serviceAccountToken: {expirationSeconds: 599}
                  - serviceAccountToken: {path: ../a, expirationSeconds: 4294967297}
            - name: d
              ephemeral:
                volumeClaimTemplate:
                  metadata: {name: a, uid: a, finalizers: [a], labels: {a: "-"}}
                  spec: {}
            - {name: e, persistentVolumeClaim: {claimName: a-d}}

- name: claims
  steps:
    - &claim
      request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      query: {dryRun: All}
      body:
        metadata: {name: a}
        spec:
          accessModes: [ReadWriteOncePod, ReadOnlyMany, Sometimes]
          resources: {requests: {storage: "0"}}
          selector: {matchExpressions: [{key: a, operator: In}]}
          storageClassName: A
          volumeAttributesClassName: A
          volumeMode: ""
          dataSource: {apiGroup: A, kind: "", name: ""}
          dataSourceRef: {kind: Secret, name: a}
    - <<: *claim
      body:
        metadata: {name: a, annotations: {volume.beta.kubernetes.io/storage-class: a}}
        spec:
          <<: &small {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
          dataSource: {kind: PersistentVolumeClaim, name: a}
    - <<: *claim
      body: {metadata: {name: a}, spec: {<<: *small, dataSource: &backup {apiGroup: example.com, kind: Backup, name: a}}}
    - <<: *claim
      body: {metadata: {name: a}, spec: {<<: *small, dataSourceRef: *backup}}
    - <<: *claim
      body: {metadata: {name: a}, spec: {<<: *small, dataSourceRef: {<<: *backup, namespace: b}}}

- name: claim-updates
  mask: &ages [^\d+s$]
  steps:
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body: {metadata: {name: a}, spec: *small}
    - &change
      request: PATCH /api/v1/namespaces/$ns/persistentvolumeclaims/a
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {volumeName: a, storageClassName: $id}}
    - {<<: *change, body: {spec: {volumeName: b, volumeMode: Block}}}
    - {<<: *change, body: {spec: {resources: {requests: {storage: 1Mi}}}}}
    - {<<: *change, body: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: a}}}}
    - &status
      request: PATCH /api/v1/namespaces/$ns/persistentvolumeclaims/a/status
      headers: *merge
      body:
        status:
          capacity: {storage: "-1"}
          allocatedResources: {cpu: "1", storage: "-1", example.com/a: 500m}
          allocatedResourceStatuses: {storage: Soon, "-": NodeResizePending}
    - <<: *status
      body: {status: {phase: Bound, accessModes: [ReadWriteMany, ReadWriteOnce], capacity: {storage: 1Gi}, currentVolumeAttributesClassName: a}}
    - {<<: *change, body: {spec: {resources: {requests: {storage: 1Mi}}}}}
    - {<<: *change, body: {spec: {resources: {requests: {storage: 2Gi}}}}}
    - {<<: *change, body: {spec: {volumeAttributesClassName: a}}}
    - {<<: *change, body: {spec: {volumeAttributesClassName: ""}}}
    - {<<: *change, body: {spec: {volumeAttributesClassName: null}}}
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims
      query: &bare {includeObject: None}
      headers: &table {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}

- name: claim-sources
  steps:
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body: {metadata: {name: a}, spec: {<<: *small, dataSourceRef: *backup}}
    - {<<: *change, body: {spec: {dataSourceRef: {apiGroup: A}}}}
    - {<<: *change, body: {spec: {dataSource: null}}, only: [spec]}

- name: claim-expansion
  steps:
    - request: POST /apis/storage.k8s.io/v1/storageclasses
      body: {metadata: {name: $id}, provisioner: a, allowVolumeExpansion: true}
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body: {metadata: {name: a}, spec: {<<: *small, storageClassName: $id}}
    - {<<: *change, body: &larger {spec: {resources: {requests: {storage: 3Gi}}}}}
    - {<<: *status, body: {status: {phase: Bound, capacity: {storage: 1Gi}}}}
    - {<<: *change, body: *larger, until: {code: 200}}
    - {<<: *change, body: {spec: {resources: {requests: {storage: 2Gi}}}}}

- name: persistent-volumes
  steps:
    - &volume
      request: POST /api/v1/persistentvolumes
      query: {dryRun: All}
      body: {metadata: {name: a}, spec: {nodeAffinity: {}, volumeAttributesClassName: ""}}
    - <<: *volume
      body:
        metadata: {name: a}
        spec:
          capacity: {storage: "-1", cpu: "0"}
          accessModes: [Often]
          persistentVolumeReclaimPolicy: Keep
          storageClassName: A
          volumeMode: Raw
          local: {path: ../a}
          csi: {}
    - <<: *volume
      body:
        metadata: {name: a}
        spec:
          <<: &sized {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce]}
          hostPath: {path: /./}
          persistentVolumeReclaimPolicy: Recycle
          cephfs: {}
    - <<: *volume
      body:
        metadata: {name: a}
        spec:
          <<: *sized
          csi:
            controllerPublishSecretRef: {}
            controllerExpandSecretRef: {name: A, namespace: a.b}
            nodeStageSecretRef: {}
            nodePublishSecretRef: {name: a.b}
            nodeExpandSecretRef: {namespace: a}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, iscsi: {targetPortal: *long, iqn: a, initiatorName: a, secretRef: {}}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, glusterfs: {endpointsNamespace: ""}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, azureFile: {secretNamespace: ""}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, cinder: {secretRef: {}}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, gcePersistentDisk: {}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, hostPath: {path: /a}, flexVolume: {driver: a}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, storageos: {volumeName: a}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, flocker: {datasetName: a}}}}
    - {<<: *volume, body: {metadata: {name: a}, spec: {<<: *sized, quobyte: {registry: "a:1", volume: a}}}}
    - <<: *volume
      body:
        metadata:
          name: a
          annotations: {volume.beta.kubernetes.io/storage-class: a, volume.beta.kubernetes.io/mount-options: ro}
        spec:
          capacity: {storage: 1500m}
          accessModes: [ReadWriteOnce]
          rbd: {monitors: [a], image: a}
          persistentVolumeReclaimPolicy: Recycle
          nodeAffinity: &old-label {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}

- name: persistent-volume-updates
  mask: *ages
  steps:
    - request: POST /api/v1/persistentvolumes
      body:
        metadata: {name: $id}
        spec:
          <<: *sized
          csi: {driver: a, volumeHandle: a}
          nodeAffinity: *old-label
          volumeAttributesClassName: a
          claimRef: {namespace: a, name: b}
    - &edit
      request: PATCH /api/v1/persistentvolumes/$id
      headers: *merge
      body:
        spec:
          csi: {controllerExpandSecretRef: {name: a, namespace: a}}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}}
    - {<<: *edit, body: {spec: {csi: {volumeHandle: b}, nodeAffinity: *old-label}}}
    - {<<: *edit, body: {spec: {volumeMode: Block, volumeAttributesClassName: null, nodeAffinity: null}}}
    - &phase
      request: PATCH /api/v1/persistentvolumes/$id/status
      headers: *merge
      only: [status]
      body: {status: {phase: Available, lastPhaseTransitionTime: "2010-01-01T00:00:00Z"}}
    - {<<: *phase, body: {status: {lastPhaseTransitionTime: null, reason: Because}}}
    - {<<: *phase, body: {status: {phase: Bound}}}
    - {request: GET /api/v1/persistentvolumes/$id, query: *bare, headers: *table}
    - {request: DELETE /api/v1/persistentvolumes/$id, only: [metadata.finalizers]}
    - {request: GET /api/v1/persistentvolumes/$id, query: *bare, headers: *table}
    - {<<: *edit, body: {metadata: {finalizers: null}}, only: [kind]}
