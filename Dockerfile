# One image for every command: docker build -t kubeling . && docker run --rm kubeling --help
ARG PYTHON_IMAGE=python:3.12-slim

FROM cuelang/cue:0.16.1 AS cue

FROM ${PYTHON_IMAGE} AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/kubeling \
    && /opt/kubeling/bin/pip install --no-cache-dir \
        --constraint constraints.txt --only-binary :all: .

FROM ${PYTHON_IMAGE}
# The policy webhook runs cue for the rules that are written in CUE.
COPY --from=cue /usr/bin/cue /usr/local/bin/cue
COPY --from=build /opt/kubeling /opt/kubeling
ENV PATH=/opt/kubeling/bin:$PATH HOME=/tmp PYTHONUNBUFFERED=1
# A number, since the kubelet cannot tell whether a name is root.
USER 65532:65532
WORKDIR /tmp
ENTRYPOINT ["kubeling"]
CMD ["--help"]
