apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollwright
spec:
  # No `replicas`: the autoscaler owns that number.
  selector:
    matchLabels: {app.kubernetes.io/name: rollwright}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: rollwright}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The drain, then up to 10 s for the last requests.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: rollwright}
      containers:
        - name: rollwright
          image: rollwright
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: ROLLWRIGHT_DRAIN_SECONDS, value: "10"}
            - {name: ROLLWRIGHT_PACKS, value: /packs}
            - {name: ROLLWRIGHT_PACKS_OPTIONAL, value: "true"}
            # The cluster's own networks, where its gateway runs. With one hop, only the address
            # that the gateway adds is believed. Add a hop for each balancer that adds another.
            - name: ROLLWRIGHT_TRUSTED_PROXIES
              value: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7
            - {name: ROLLWRIGHT_PROXY_HOPS, value: "1"}
          envFrom:
            - secretRef: {name: rollwright-store}
          # One worker uses one core at most, so a CPU limit would only add throttling.
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 2
            failureThreshold: 2
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: packs, mountPath: /packs, readOnly: true}
      volumes:
        - name: packs
          configMap: {name: rollwright-packs}
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: rollwright
spec:
  selector: {app.kubernetes.io/name: rollwright}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: rollwright
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: rollwright}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollwright
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: rollwright}
