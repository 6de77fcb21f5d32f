PersistentVolumeClaim:
  apiVersion: v1
  subresources:
    status: [{}, {status: {phase: Bound, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}}]
  bases:
    plain: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    chosen: {spec: {<<: *claim, storageClassName: $id, volumeMode: Block, volumeName: a, selector: {matchLabels: {a: b}}}}
    cloned: {spec: {<<: *claim, dataSource: {kind: PersistentVolumeClaim, name: a}}}
    filled: {spec: {<<: *claim, dataSourceRef: {apiGroup: example.com, kind: Backup, name: a}}}

PersistentVolume:
  apiVersion: v1
  bases:
    host: {spec: {<<: &volume {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}, hostPath: {path: /data}}}
    nfs: {spec: {<<: *volume, nfs: {server: nfs.invalid, path: /a}, mountOptions: [ro], persistentVolumeReclaimPolicy: Recycle, claimRef: {name: a, namespace: $ns}}}
    csi: {spec: {<<: *volume, storageClassName: fast, csi: &csi {driver: csi.example.com, volumeHandle: a, nodeStageSecretRef: {name: a, namespace: b}}}}
    local: {spec: {<<: *volume, local: {path: /mnt}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}

StorageClass:
  apiVersion: storage.k8s.io/v1
  bases:
    plain: {provisioner: example.com/disk}
    full: {provisioner: csi.example.com, parameters: {a: b}, reclaimPolicy: Retain, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}]}

VolumeAttributesClass:
  apiVersion: storage.k8s.io/v1
  bases:
    plain: {driverName: csi.example.com, parameters: {iops: "100"}}

CSIDriver:
  few rules: true
  apiVersion: storage.k8s.io/v1
  bases:
    plain: {spec: {}}
    full: {spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Ephemeral], tokenRequests: [{audience: a, expirationSeconds: 600}]}}

CSINode:
  apiVersion: storage.k8s.io/v1
  bases:
    plain: {spec: {drivers: [{name: csi.example.com, nodeID: a, topologyKeys: [zone], allocatable: {count: 8}}]}}

CSIStorageCapacity:
  apiVersion: storage.k8s.io/v1
  bases:
    plain: {storageClassName: fast, capacity: 1Ti, maximumVolumeSize: 1Gi, nodeTopology: {matchLabels: {zone: a}}}

VolumeAttachment:
  apiVersion: storage.k8s.io/v1
  bases:
    named: {spec: {attacher: csi.example.com, nodeName: node-1, source: {persistentVolumeName: a}}}
    inline: {spec: {attacher: csi.example.com, nodeName: node-1, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: *csi}}}}

DeviceClass:
  apiVersion: resource.k8s.io/v1
  bases:
    plain: {spec: {}}
    full: {spec: {selectors: &selectors [{cel: {expression: "device.driver == 'gpu.example.com'"}}], config: [{opaque: &opaque {driver: gpu.example.com, parameters: {a: 1}}}]}}

ResourceClaim:
  apiVersion: resource.k8s.io/v1
  subresources:
    status:
      - {}
      - status:
          allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: a, device: b}]}}
          reservedFor: [{resource: pods, name: a, uid: a}]
          devices: [{driver: gpu.example.com, pool: a, device: b}]
  bases:
    exact:
      spec: &exact
        devices:
          requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: *selectors}}]
          constraints: [{requests: [gpu], matchAttribute: gpu.example.com/model}]
          config: [{requests: [gpu], opaque: *opaque}]
    either:
      spec: &either
        devices:
          requests: [{name: gpu, firstAvailable: [{name: a, deviceClassName: big, allocationMode: All}, {name: b, deviceClassName: small, count: 2}]}]

ResourceClaimTemplate:
  apiVersion: resource.k8s.io/v1
  bases:
    exact: {spec: {metadata: {labels: {a: b}}, spec: *exact}}
    either: {spec: {spec: *either}}

ResourceSlice:
  apiVersion: resource.k8s.io/v1
  selectable: [spec.nodeName, spec.driver]
  bases:
    local:
      spec:
        <<: &slice {driver: gpu.example.com, pool: {name: a, generation: 1, resourceSliceCount: 1}}
        nodeName: node-1
        devices: [{name: a, attributes: {model: {string: a}, driver: {version: 1.2.3}}, capacity: {memory: {value: 1Gi}}}]
    everywhere: {spec: {<<: *slice, allNodes: true}}
    selected: {spec: {<<: *slice, nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}
