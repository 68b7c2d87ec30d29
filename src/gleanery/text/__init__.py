"""Words, sentences, embeddings, and the per-language data in patterns/."""
