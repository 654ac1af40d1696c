# For Traefik 3.7 with its kubernetesIngressNGINX provider.
#
# A session's video is on one edge pod, and its clients share no cookie or address. So the pod is
# chosen by a hash of /api/sessions/NAME. The rewrite changes no path: it is there to put that part
# in a header, which can be hashed. Any other path is hashed whole.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: page
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
    nginx.ingress.kubernetes.io/rewrite-target: /$1$2
    nginx.ingress.kubernetes.io/x-forwarded-prefix: /$1
    nginx.ingress.kubernetes.io/upstream-hash-by: $http_x_forwarded_prefix
    nginx.ingress.kubernetes.io/enable-access-log: "false"  # An address may hold a token.
spec:
  ingressClassName: nginx
  tls:
    - hosts: [signwire.example.com]
      secretName: tls
  rules:
    - host: signwire.example.com
      http:
        paths:
          - path: /(api/sessions/[^/]+|.*)(.*)
            pathType: ImplementationSpecific
            backend:
              service: { name: edge, port: { name: page } }
