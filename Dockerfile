FROM python:3.11.14-slim-bookworm

WORKDIR /src
COPY . .
RUN python -m pip install --no-cache-dir --constraint constraints.txt .

# A Hugging Face Space runs as user 1000. The folder is for a volume that holds the journal.
RUN useradd --uid 1000 --no-create-home dataops && install -d -o dataops /var/lib/dataops
USER 1000
WORKDIR /tmp
# Nothing is written outside /tmp, so the rest can be read-only.
ENV HOME=/tmp PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED=1
ENV DATAOPS_HOST=0.0.0.0 DATAOPS_COMPRESSION=true PORT=8000
EXPOSE 8000

HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python", "-c", "import http.client, os; web = http.client.HTTPConnection('127.0.0.1', int(os.getenv('DATAOPS_PORT') or os.environ['PORT'])); web.request('GET', '/health'); raise SystemExit(web.getresponse().status != 200)"]
CMD ["dataops", "serve"]
