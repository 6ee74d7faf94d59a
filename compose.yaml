# goapher with a local model: GOAPHER_TOKEN=$(openssl rand -hex 16) docker compose up
# Two replicas on PostgreSQL: also set POSTGRES_PASSWORD=$(openssl rand -hex 16), and docker compose up replica-1 replica-2
services:
  goapher:
    build: .
    command: &command [serve, --addr, ":8080", --drain, 25s]
    ports: ["127.0.0.1:8080:8080"]
    environment: &settings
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

  # Either replica answers any request, and takes over the other's tasks.
  replica-1: &replica
    profiles: [postgres]
    build: .
    command: *command
    ports: ["127.0.0.1:8081:8080"]
    environment:
      <<: *settings
      GOAPHER_DB: "postgres://goapher:${POSTGRES_PASSWORD:-}@postgres/goapher"
    depends_on:
      postgres: {condition: service_healthy}
      pull: {condition: service_completed_successfully}
    stop_grace_period: 40s
    restart: unless-stopped

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: goapher
      # The image refuses an empty password. To require one here would require it without the profile too.
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:-}"
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=goapher] # while it is being set up, it has only a socket
      interval: 2s
      retries: 30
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
  database:
  models:
