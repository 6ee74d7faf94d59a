# goapher with a local model: GOAPHER_TOKEN=$(openssl rand -hex 16) docker compose up
services:
  goapher:
    build: .
    ports: ["127.0.0.1:8080:8080"]
    environment:
      GOAPHER_TOKEN: "${GOAPHER_TOKEN:?set it to a secret, such as the output of openssl rand -hex 16}"
      MODEL_NAME: "ollama/${OLLAMA_MODEL:-llama3.2}"
      OLLAMA_BASE_URL: http://ollama:11434
      LLM_TIMEOUT_SECONDS: "${LLM_TIMEOUT_SECONDS:-300}" # a model on a CPU is slow
      MAX_GLOBAL_RETRIES:
      RETRY_BASE_DELAY:
      RETRY_MAX_DELAY:
      DEBUG_MODE:
    volumes: ["runs:/data"]
    depends_on:
      pull: {condition: service_completed_successfully}
    stop_grace_period: 40s # longer than --drain
    restart: unless-stopped

  ollama:
    image: ollama/ollama
    volumes: ["models:/root/.ollama"]
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      retries: 12
    restart: unless-stopped

  # Downloads the model, and exits.
  pull:
    image: ollama/ollama
    command: [pull, "${OLLAMA_MODEL:-llama3.2}"]
    environment:
      OLLAMA_HOST: http://ollama:11434
    depends_on:
      ollama: {condition: service_healthy}

volumes:
  runs:
  models:
