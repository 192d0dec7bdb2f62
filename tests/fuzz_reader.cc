// A libFuzzer target for both native readers, and for all that runs on what they accept. From the
// project's root:
//   clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -Ifst_analogy tests/fuzz_reader.cc -o fuzz
//   ./fuzz -timeout=10 FOLDER
// FOLDER holds small transducers to start from: some as `export --to fst` writes them, and some
// in the packed layout, as `fst_analogy.runtime._lookup.pack` gives them.
#include <cstdlib>

#include "runtime/packer.hpp"
#include "runtime/ranker.hpp"

using namespace runtime;

static void rank_words(const Transducer& fst) {
  static Characters characters;
  static const Alphabet alphabet = [] {
    Alphabet own;
    for (const char* letter : {"a", "b", "s", "A"}) own.add(letter, {{char(letter[0] | 32)}});
    own.add("é", {"e", "é"}), own.add("\u0301", {""});
    for (const char letter : {'a', 'b', 'e', 's'}) characters.add(letter, {kLetter | kSmall, 0, {letter}, "", "", {char(letter & ~32)}});
    characters.add('A', {kLetter | kCapital, 0, "a", "a", "a", "A"}), characters.add(0xE9, {kLetter | kSmall, 2, "e", "", "", "É"});
    return own;
  }();
  const char* texts[] = {"", "a", "As", "és", "abababababababababababababababababababs"};
  for (const char* text : texts)
    for (const char* tags : {"<", "<N><PL>"}) Walk().run(fst, alphabet, text, tags, 48, true, 64);
  const Model model{&fst, &characters, &alphabet, {16, 32, 48, 0, 3, INFINITY, 4.5, 0.95, 0.01, true, ""}, std::vector<double>(128, 2), 3, 64, "<_>"};
  const Plan plan{{kAsTyped, kLowerFirst}, {{kLower, 1, false, true, {}}, {kLeftAlone, 8, false, false, {}}}, {"<N>"}, true, true, true, false, 5};
  const Constraint plural{{{"<PL>"}}, 16, 32};
  Ranker ranker;
  for (const std::string_view text : texts)
    for (const char* tags : {"", "<N><PL>"})
      for (size_t n : {0, 1, 50}) ranker.rank(model, {text, text, {}, tags, &plan}, n, n > 1 ? &plural : nullptr);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Transducer fst;
  std::string packed;
  try {
    packed = pack(reinterpret_cast<const char*>(data), size, size & 16, size & 32, size & 64 ? 48 : INFINITY);
  } catch (const std::invalid_argument&) {
  }
  try {
    fst.open(packed.empty() ? data : bytes_of(packed), packed.empty() ? size : packed.size());
  } catch (const std::invalid_argument&) {
    if (!packed.empty()) std::abort();  // The reader must accept all that the packer writes.
    return 0;
  }
  try {
    rank_words(fst);
  } catch (const std::invalid_argument&) {
  }
  return 0;
}
