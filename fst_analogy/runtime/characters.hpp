// What Python has said of each character, and the ways in which that lets a word be respelt.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/utf8.hpp"

namespace runtime {

// `spelling.Trait` explains these.
enum Trait : uint32_t {
  kCapital = 1, kSmall = 2, kLetter = 4, kNumeric = 8, kSpace = 16, kUntidy = 32, kUnstable = 64, kStray = 128, kOwnScript = 256, kInAddress = 512,
  kComposed = 1024,
};

struct Character {
  uint32_t traits = 0;
  uint64_t marks = 0;  // Each mark that the table uses has a bit. The lowest stands for all others.
  std::string key, lower, final_lower, title;
};

// `variants.Case`, `variants.Shape` and `variants.Difference` explain these.
enum Case : uint8_t { kAsTyped, kLowerFirst, kLower, kTitle, kLeftAlone };
enum Shape : uint8_t { kPlain, kInnerCapitals, kCapitalised, kMixed, kAcronym, kCapitals, kNumber, kSymbol, kAddress, kShapes };
enum Difference : uint32_t { kLacksCapital = 1, kLacksMark = 2, kLacksTypedMark = 4, kAddsMark = 8, kAddsForeignMark = 16, kIsName = 32, kIsAttested = 64 };

// Characters are added as queries bring them, by a thread that holds the GIL. Nothing moves
// when that happens, so other threads may go on reading those that their own queries have.
class Characters {
 public:
  uint64_t marks_lost_in_capitals = 0;  // The `ß` of `Fuß` is such a mark, as `FUSS` shows.

  const Character* find(uint32_t code) const {
    const Page* page = pages_[code >> 8 & (kPages - 1)].get();
    return page ? (*page)[code & 255].get() : nullptr;
  }

  void add(uint32_t code, const Character& character) {
    std::unique_ptr<Page>& page = pages_[code >> 8 & (kPages - 1)];
    if (!page) page = std::make_unique<Page>();
    if (!(*page)[code & 255]) (*page)[code & 255] = std::make_unique<Character>(character);
  }

  void append_key(Buffer& out, std::string_view word) const {
    while (!word.empty()) out += pop(word).key;
  }

  void append_recased(Buffer& out, std::string_view word, Case how) const {
    for (bool is_first = true; how != kAsTyped && !word.empty() && (is_first || how != kLowerFirst); is_first = false) {
      const std::string_view before = word;
      const Character& character = pop(word);
      if (!(character.traits & kCapital) || (is_first && how == kTitle))
        out += before.substr(0, before.size() - word.size());
      else
        out += word.empty() && !is_first ? character.final_lower : character.lower;
    }
    out += word;
  }

  // Gives a capital to the first letter or digit. A letter that came from the typed word's own
  // capital gets that one back, so that `İ` does not become `I`.
  void append_capitalised(Buffer& out, std::string_view word, std::string_view typed) const {
    std::string_view rest = typed;
    if (const std::string_view lower = typed.empty() ? typed : std::string_view(pop(rest).lower); !lower.empty() && word.starts_with(lower)) {
      (out += typed.substr(0, typed.size() - rest.size())) += word.substr(lower.size());
      return;
    }
    while (!word.empty() && word[0] != '<') {
      const std::string_view before = word;
      if (const Character& character = pop(word); character.traits & (kLetter | kNumeric)) {
        out += character.title;
        break;
      }
      out += before.substr(0, before.size() - word.size());
    }
    out += word;
  }

  // Says how a typed word differs from a word of the table that has the same key.
  uint32_t differences(std::string_view typed, std::string_view listed) const {
    std::string_view start = listed;
    uint32_t found = !start.empty() && pop(start).traits & kCapital ? kIsName : 0;
    uint64_t typed_marks = 0, lacking = 0, added = 0;
    for (Cursor own{typed}, theirs{listed}; !(own.text.empty() && theirs.text.empty());) {
      const size_t at = std::min(next_end(own), next_end(theirs));
      const auto [own_marks, own_capital] = pass(own, at);
      const auto [their_marks, their_capital] = pass(theirs, at);
      const uint64_t counted = own_capital ? ~marks_lost_in_capitals : ~0ull;
      typed_marks |= own_marks & counted, lacking |= their_marks & ~own_marks & counted, added |= own_marks & ~their_marks & counted;
      found |= their_capital && !own_capital ? kLacksCapital : 0;
    }
    return found | (lacking ? kLacksMark : 0) | (lacking & typed_marks ? kLacksTypedMark : 0) | (added >> 1 ? kAddsMark : 0) | (added & 1 ? kAddsForeignMark : 0);
  }

 private:
  static constexpr size_t kPages = 0x2000;
  using Page = std::array<std::unique_ptr<Character>, 256>;

  struct Cursor {
    std::string_view text;
    size_t at = 0;  // This many bytes of the key have been passed.
  };

  const Character& pop(std::string_view& text) const {
    static const Character unknown;
    const Character* found = find(pop_code(text));
    return found ? *found : unknown;
  }

  size_t next_end(Cursor cursor) const { return cursor.text.empty() ? SIZE_MAX : cursor.at + pop(cursor.text).key.size(); }

  // Moves past the characters that end at this place of the key. It gives their marks, and
  // whether one is a capital.
  std::pair<uint64_t, bool> pass(Cursor& cursor, size_t at) const {
    std::pair<uint64_t, bool> found{0, false};
    for (; next_end(cursor) == at; cursor.at = at) {
      const Character& character = pop(cursor.text);
      found.first |= character.marks, found.second |= character.traits & kCapital;
    }
    return found;
  }

  std::array<std::unique_ptr<Page>, kPages> pages_;
};

}  // namespace runtime
