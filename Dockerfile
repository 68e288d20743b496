FROM python:3.11-slim
# FriBiDi lets Pillow draw right-to-left names.
RUN apt-get update && apt-get install -y --no-install-recommends libfribidi0 && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt "uvloop==0.24.*"
COPY bot.py ./
COPY cogs cogs
COPY console console
COPY data data
COPY docs/privacy.md docs/
COPY engine engine
RUN python -m compileall -q . && useradd --system dimnjak && install -d -o dimnjak /state
USER dimnjak
ENV DIMNJAK_DB=/state/dimnjak.db
VOLUME /state
# Discord resets the token after 1,000 logins in a day, and Docker restarts a crashed container within a minute.
# So a start waits if the container's last one was less than two minutes ago.
ENV LAST_START=/tmp/last-start
ENTRYPOINT ["sh", "-c", "\
if [ -e $LAST_START ] && [ $(find $LAST_START -mmin -2) ]; then \
echo 'Dimnjak started a moment ago, so this start waits two minutes.' >&2; sleep 120; \
fi; \
touch $LAST_START; \
exec python bot.py \"$@\"", "sh"]
