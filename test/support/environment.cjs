// Whatever listens on the usual ports of Ollama and LM Studio is not ours. A test names the servers that it starts.
process.env.STEPLINT_LOCAL_SERVERS = 'none';
