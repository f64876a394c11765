# What hmm knows of weights on the Hugging Face hub. A file listed here is refused unless its sha256 matches.
HuggingFaceTB/SmolLM2-360M-Instruct:
  size: 0.7 GB
  revision: a10cc1512eabd3dde888204e902eca88bddb4951
  files:
    config.json: 224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee
    tokenizer.json: 9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c
    tokenizer_config.json: 4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df
    model.safetensors: e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e
unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf:
  size: 2.7 GB
  revision: e87f176479d0855a907a41277aca2f8ee7a09523
  files:
    Qwen3.5-4B-Q4_K_M.gguf: 00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4
