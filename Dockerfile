# Untested: no container engine was at hand. See docs/deployment.md.
FROM python:3.11-slim

# `scan` fetches git: and npm: sources with these programs.
# Add maven, golang or cargo to fetch from their registries too.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git npm openssh-client \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home errorkb \
    && install -d -o errorkb -m 700 /data

USER errorkb
WORKDIR /data
ENV ERRORKB_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000

# It will not start until ERRORKB_ACCESS is set to private or public.
CMD ["errorkb", "serve", "--host", "0.0.0.0"]
