# Any Debian-like base with python3 (3.14 or later) and its venv module will do.
ARG BASE_IMAGE=python:3.14-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.txt ./
RUN python3 -m venv /opt/rollwright && /opt/rollwright/bin/pip install -r requirements.txt
COPY pyproject.toml README.md LICENSE NOTICE.md ./
COPY service service
RUN /opt/rollwright/bin/pip install --no-deps . && /opt/rollwright/bin/pip uninstall --yes pip

FROM ${BASE_IMAGE}
# A volume at /data inherits this owner, for a single replica on sqlite:///data/rollwright.db.
RUN install --directory --owner 10001 --group 10001 /data
COPY --from=build /opt/rollwright /opt/rollwright
ENV PATH=/opt/rollwright/bin:$PATH \
    PORT=8000 \
    ROLLWRIGHT_HOST=0.0.0.0 \
    ROLLWRIGHT_REQUIRE_STORE=true
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=20s CMD ["python3", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']), 2); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["rollwright"]
CMD ["serve"]
