FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home faqtotum \
    && install -d -o faqtotum -m 700 /data

USER faqtotum
WORKDIR /data
ENV DATABASE_URL=sqlite:////data/faqtotum.db HF_HOME=/data/models PORT=8321
# No VOLUME line, which Railway refuses: mount one at /data.
EXPOSE 8321
HEALTHCHECK --start-period=60s \
    CMD python -c "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/health')"
# Dokku passes the Procfile's whole command as arguments.
ENTRYPOINT ["sh", "-c", "[ \"$1\" != faqtotum ] || shift; exec faqtotum \"$@\"", "sh"]
CMD ["serve"]
