FROM python:3.11-slim
# FriBiDi lets Pillow draw right-to-left names.
RUN apt-get update && apt-get install -y --no-install-recommends libfribidi0 && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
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
ENTRYPOINT ["python", "bot.py"]
