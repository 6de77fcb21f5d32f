- name: watch-of-a-missing-name-and-namespace
  steps:
    - request: GET /api/v1/watch/namespaces/$ns/configmaps/late
      query: {timeoutSeconds: 5, resourceVersion: '0'}
      open: w
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: other}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: late}}
    - collect: w
      events: 1
    - request: GET /api/v1/watch/namespaces/$ns/configmaps/late
      query: {fieldSelector: metadata.name=other}

- name: watch-options-that-are-refused
  steps:
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {watch: 'true', fieldSelector: data.k=v}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {watch: 'true', resourceVersion: soon}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {watch: 'true', labelSelector: '!'}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {watch: 'false'}

- name: the-last-finalizer-goes-in-an-update-that-also-changes-labels
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a, finalizers: [example.com/hold], labels: {l: x}}}
      capture: {rv: metadata.resourceVersion}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {watch: 'true', resourceVersion: $rv, labelSelector: l=x}
      open: w
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: &merge {Content-Type: application/merge-patch+json}
      query: {dryRun: All}
      body: {metadata: {finalizers: null}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *merge
      body: {metadata: {finalizers: null, labels: {l: y}}}
    - collect: w
      events: 2

- name: delete-collection-options
  steps:
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: a}}
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: b}}
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: c}, type: example.com/other}
    - request: DELETE /api/v1/namespaces/$ns/secrets
      query: {dryRun: All}
    - request: DELETE /api/v1/namespaces/$ns/secrets
      query: {labelSelector: none}
    - request: DELETE /api/v1/namespaces/$ns/secrets
      query: {propagationPolicy: Sideways}
    - request: DELETE /api/v1/namespaces/$ns/secrets
      query: {limit: 1}
    - request: DELETE /api/v1/namespaces/$ns/secrets
      query: {fieldSelector: type=Opaque}
      body: {propagationPolicy: Orphan}
    - request: GET /api/v1/namespaces/$ns/secrets
    - request: DELETE /api/v1/secrets
      query: {dryRun: All}

- name: a-delete-body-hides-the-query
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {dryRun: All, propagationPolicy: Foreground}
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {dryRun: All, orphanDependents: 'true'}
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {dryRun: All}
      body: {}
    - request: GET /api/v1/namespaces/$ns/configmaps/a

- name: pages-and-their-counts
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a, labels: {l: x}}}
      capture: {first: metadata.resourceVersion}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: b, labels: {l: x}}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: c}}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 3}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 2, labelSelector: l}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 1, fieldSelector: metadata.name=b}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 1, fieldSelector: metadata.namespace=$ns}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 5, resourceVersion: $first}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 1}
      headers: {Accept: 'application/json;as=Table;g=meta.k8s.io;v=v1'}
      only: [metadata.remainingItemCount, 'rows[*].object.kind']
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {limit: 1}
      headers: {Accept: 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1beta1'}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {labelSelector: none}
      headers: {Accept: 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1'}
    - request: GET /api/v1/namespaces/$ns/configmaps
      query: {labelSelector: none}
      headers: {Accept: application/yaml}

- name: views-of-a-write
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      headers: {Accept: 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1'}
      body: {metadata: {name: a}, data: {k: v}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/merge-patch+json; charset=utf-8, Accept: application/yaml}
      body: {data: {k: 'on', n: '010'}}
    - request: GET /api/v1/namespaces/$ns/configmaps/none
      headers: {Accept: application/yaml}
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      headers: {Accept: 'text/html, application/yaml;q=0.5, application/json;q=0.9'}
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      headers: {Accept: 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1'}

- name: names-that-are-generated
  mask: ['(?<=^gen-)\w{5}$']
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: given, generateName: gen-}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      query: {dryRun: All}
      body: {metadata: {generateName: gen-}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      query: {dryRun: All}
      body: {metadata: {name: b, resourceVersion: '7', generation: 3}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: c, resourceVersion: x}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: d, resourceVersion: '0'}}
    - request: PUT /api/v1/namespaces/$ns/configmaps/d
      body: {metadata: {name: d, resourceVersion: '0'}, data: {k: v}}

- name: cluster-scoped-namespaces-in-bodies
  steps:
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterroles
      body: {metadata: {name: r-$id, namespace: $ns}}
    - request: PUT /apis/rbac.authorization.k8s.io/v1/clusterroles/r-$id
      body: {metadata: {name: r-$id, namespace: $ns, labels: {a: b}}}
    - request: PATCH /apis/rbac.authorization.k8s.io/v1/clusterroles/r-$id
      query: {fieldManager: m}
      headers: &apply {Content-Type: application/apply-patch+yaml}
      body: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r-$id, namespace: $ns}}
    - request: PATCH /api/v1/namespaces/$ns
      headers: *merge
      body: {metadata: {namespace: $ns, labels: {a: b}}}

- name: writes-into-a-missing-namespace
  steps:
    - request: PATCH /api/v1/namespaces/no-$id/configmaps/a
      query: {fieldManager: m}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
    - request: PUT /api/v1/namespaces/no-$id/configmaps/a
      body: {metadata: {name: a}}
    - request: PATCH /api/v1/namespaces/no-$id/configmaps/a
      headers: *merge
      body: {}
    - request: DELETE /api/v1/namespaces/no-$id/configmaps/a
    - request: DELETE /api/v1/namespaces/no-$id/configmaps
    - request: POST /api/v1/namespaces/No_Good/configmaps
      body: {metadata: {name: a}}

- name: odd-patches
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a, labels: {l: x}}, data: {k: v}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *merge
      body: {metadata: null}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *merge
      body: {metadata: {namespace: null, uid: null, creationTimestamp: null, resourceVersion: null, generation: 4}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: &strategic {Content-Type: application/strategic-merge-patch+json}
      body: {data: {$patch: delete}, metadata: {labels: {$patch: replace, m: y}}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *strategic
      body: {metadata: {annotations: {$patch: replace, m: y}, finalizers: [a/b, a/b]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *strategic
      body: {metadata: {$setElementOrder/finalizers: [c/d, a/b], finalizers: [c/d], $deleteFromPrimitiveList/finalizers: [a/b]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *strategic
      body: {metadata: {$deleteFromPrimitiveList/finalizers: [c/d]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/json-patch+json}
      body: [{op: add, path: /data, value: {k: v}}, {op: add, path: /extra, value: 1, more: 2}]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/json-patch+json}
      query: {fieldValidation: Strict}
      body: [{op: add, path: /extra, value: 1}]
      message: not compared

- name: an-empty-merge-patch
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *merge
      body: ''
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *strategic
      body: 'null'

- name: an-empty-strategic-patch
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *strategic
      body: ''

- name: field-validation-levels
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      query: {fieldValidation: Ignore}
      body: '{"metadata": {"name": "a"}, "data": {"k": "1", "k": "2"}, "Data": {}}'
    - request: PUT /api/v1/namespaces/$ns/configmaps/a
      body: '{"metadata": {"name": "a"}, "data": {"k": "1", "k": "3"}, "Data": {}}'
    - request: PUT /api/v1/namespaces/$ns/configmaps/a
      body: '{"data": {"k": "1", "k": "3"}, "z": 1, "metadata": {"name": "a", "y": 1}, "x": {}}'
      query: {fieldValidation: Strict}

- name: paths-around-the-resources
  steps:
    - request: GET /api/v1/namespaces/$ns/configmaps/
    - request: GET /api/v1/namespaces/$ns/configmaps/a/b
    - request: GET /api/v1/namespaces/$ns/configmaps/a/status
    - request: GET /api/v1/namespaces/$ns/status
    - request: DELETE /api/v1/namespaces/$ns/status
    - request: GET /api/v1/namespaces/$ns/bindings
    - request: GET /apis/authorization.k8s.io/v1/subjectaccessreviews
    - request: GET /apis/apps/
    - request: GET /apis/v1
    - request: GET /version/
      only: [major]
    - request: GET /readyz/ping
    - request: GET /livez
      query: {exclude: etcd}
    - request: GET /apis
      headers: {Accept: 'application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json'}
      only: [kind, apiVersion]
    - request: GET /apis
      headers: {Accept: 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList;profile=nopeer,application/json'}
      only: [kind, apiVersion]

- name: what-every-cluster-starts-with
  steps:
    - request: GET /api/v1/namespaces/kube-system
    - request: GET /api/v1/namespaces/default/services/kubernetes
      only: [metadata.labels, spec.clusterIP, 'spec.ports[0].port']
    - request: GET /apis/scheduling.k8s.io/v1/priorityclasses/system-node-critical
    - request: DELETE /api/v1/namespaces/kube-public
    - request: DELETE /api/v1/namespaces/kube-node-lease
      query: {dryRun: All}
