apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      containers:
        - name: service
          volumeMounts: [{ name: packs, mountPath: /data, readOnly: true }]
      volumes:
        - name: packs
          persistentVolumeClaim: { claimName: packs }
