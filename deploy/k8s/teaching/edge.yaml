apiVersion: apps/v1
kind: Deployment
metadata: { name: edge, namespace: signwire }
spec:
  template:
    spec:
      containers:
        - name: gateway
          volumeMounts: [{ name: packs, mountPath: /data }]
        - name: landmarks
          volumeMounts: [{ name: packs, mountPath: /data, readOnly: true }]
      volumes:
        - name: packs
          persistentVolumeClaim: { claimName: packs }
