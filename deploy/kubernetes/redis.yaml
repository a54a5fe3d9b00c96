# One Redis on a volume. To use your own, drop this file and set its URL in kustomization.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rollwright-redis
spec:
  serviceName: rollwright-redis
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: rollwright-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: rollwright-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.2-alpine
          command: [redis-server, /etc/redis/redis.conf]
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 250m, memory: 2Gi}
            limits: {memory: 2Gi}
          livenessProbe:
            tcpSocket: {port: redis}
          readinessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            periodSeconds: 3
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /etc/redis}
      volumes:
        - name: settings
          configMap: {name: rollwright-redis}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: rollwright-redis
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: rollwright-redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rollwright-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: rollwright-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: rollwright}
      ports:
        - {port: 6379}
