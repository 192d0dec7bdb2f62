// A libFuzzer target for the native reader, its search and its walk. From the project's root:
//   clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -Ifst_analogy tests/fuzz_reader.cc -o fuzz
//   ./fuzz -timeout=10 FOLDER
// FOLDER holds small FSTs to start from, as `export --to fst` writes them.
#include "runtime/search.hpp"
#include "runtime/walk.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    runtime::Transducer fst;
    fst.read(reinterpret_cast<const char*>(data), size, size & 16, size & 32);
    runtime::Alphabet alphabet;
    for (const char* letter : {"a", "b", "s", "A"}) alphabet.add(letter, {{char(letter[0] | 32)}}, true);
    alphabet.add("é", {"e", "é"}, true), alphabet.add("\u0301", {""}, true);
    for (const char* text : {"", "a", "es", "abababababababababababababababababababs"})
      for (const char* tags : {"", "<", "<N><PL>"})
        for (bool prefixes : {false, true}) runtime::Walk().run(fst, alphabet, text, tags, 48, prefixes, 64);
    for (const char* input : {"", "a", "as", "ab<N>", "a<N><PL>", "é<N><PL>", "abababababababababababababababababababs"})
      for (size_t wanted : {1, 50}) {
        const runtime::Constraint plural{{{"<PL>"}}, 16, 32};
        runtime::Query query{wanted > 1 ? &plural : nullptr, input, {}, {}};
        runtime::search(fst, query, wanted, INFINITY);
      }
  } catch (const std::invalid_argument&) {
  }
  return 0;
}
