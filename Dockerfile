# Jarvis with no microphone or speaker, reached through his web page: see docs/web.md.
# Untried: this image has never been built or run.
FROM python:3.12-slim

COPY pyproject.toml constraints.txt README.md /src/
COPY fsm /src/fsm
COPY jarvis /src/jarvis
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[web]' \
    && useradd --create-home jarvis \
    && install -d -o jarvis -m 700 /data

USER jarvis
ENV JARVIS_HOME=/data JARVIS_MODELS=/data/models
VOLUME /data
EXPOSE 8765
CMD ["sh", "-c", "jarvis setup --small && exec jarvis serve --host 0.0.0.0"]
