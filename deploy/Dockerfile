FROM node:22-slim
COPY keyfall-agent-*.tgz /tmp/agent.tgz
RUN npm install --global /tmp/agent.tgz
USER node
ENTRYPOINT ["keyfall"]
