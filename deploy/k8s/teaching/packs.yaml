apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: packs, namespace: signwire }
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 5Gi }
