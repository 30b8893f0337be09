FROM python:3.11-slim AS wheels
WORKDIR /src
COPY . .
RUN pip wheel --no-cache-dir -w /wheels -c requirements-dev.txt ".[charts,mcp]"

FROM python:3.11-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=from=wheels,source=/wheels,target=/wheels \
    pip install --no-cache-dir --no-index --find-links /wheels "xiaoban[charts,mcp]"
RUN useradd --system --create-home --home-dir /var/lib/xiaoban xiaoban
USER xiaoban
ENV XIAOBAN_DATA_DIR=/var/lib/xiaoban
WORKDIR /etc/xiaoban
EXPOSE 8000
ENTRYPOINT ["xiaoban"]
CMD ["serve", "--host", "0.0.0.0"]
