/** What an Ollama lists that has a chat model, two cloud models and three that only embed. */
export const OLLAMA_LISTINGS = ollamaListings([
  { name: 'giant:120b-cloud', remote_model: 'giant:120b', remote_host: 'https://ollama.com:443' },
  { name: 'plum-embed-text:latest', details: { family: 'nomic-bert' } },
  { name: 'plum:8b', details: { family: 'qwen3' } },
  { name: 'tiny-lm:latest', details: { family: 'bert' } },
  { name: 'my-copy:latest', remote_model: 'giant:120b', remote_host: 'https://ollama.com:443' },
  { name: 'vectors:latest', details: { family: 'qwen3' }, capabilities: ['embedding'] },
]);

export const LM_STUDIO_LISTINGS = {
  '/v1/models': {
    object: 'list',
    data: ['text-embedding-plum-v1.5', 'fig/fig-4b'].map((id) => ({ id, owned_by: 'organization_owner' })),
  },
};

/** They have no digest, so steplint chats with them over `/v1`, as a scripted judge expects. */
export function ollamaListings(models: readonly { name: string; [field: string]: unknown }[]) {
  const data = models.map(({ name }) => ({ id: name, object: 'model', owned_by: 'library' }));
  return { '/v1/models': { object: 'list', data: data.length > 0 ? data : null }, '/api/tags': { models } };
}
