# docker compose -f deploy/compose.yaml up --build
name: rollwright

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  gateway:
    <<: *confined
    image: nginx:1.30-alpine
    user: nginx
    entrypoint: [nginx, -e, stderr, -g, "daemon off;"]
    ports:
      # GATEWAY_ADDRESS=0.0.0.0:80 opens it to other machines.
      - "${GATEWAY_ADDRESS:-127.0.0.1:8000}:8080"
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
    tmpfs:
      - /tmp:size=512m,mode=1777
    ulimits:
      nofile: 32768
    networks: [public, replicas]
    depends_on:
      rollwright:
        condition: service_healthy

  rollwright:
    <<: *confined
    build: ..
    environment:
      ROLLWRIGHT_STORE: redis://redis:6379
      ROLLWRIGHT_PACKS: /packs
      ROLLWRIGHT_PACKS_OPTIONAL: "true"
      ROLLWRIGHT_DRAIN_SECONDS: "2"
      # Docker's own networks. Only the gateway can reach a replica.
      ROLLWRIGHT_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      ROLLWRIGHT_PROXY_HOPS: "1"
    volumes:
      - ./packs:/packs:ro
    deploy:
      replicas: 2
      resources:
        limits:
          memory: 1g
    stop_grace_period: 20s
    tmpfs:
      - /tmp:size=16m,mode=1777
    ulimits:
      nofile: 32768
    networks: [replicas, store]
    depends_on:
      redis:
        condition: service_healthy

  redis:
    <<: *confined
    image: redis:7.2-alpine
    user: redis
    command: [redis-server, /etc/redis/redis.conf]
    volumes:
      - ./redis.conf:/etc/redis/redis.conf:ro
      - store:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 2m
    stop_grace_period: 30s
    networks: [store]

networks:
  public:
  replicas:
    internal: true
  store:
    internal: true

volumes:
  store:
