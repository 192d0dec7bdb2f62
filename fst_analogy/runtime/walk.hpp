// Lists the inputs of a transducer that a text may stand for. What each character
// may be typed as comes from the caller; outputs play no part.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>

#include "runtime/transducer.hpp"

namespace runtime {

struct ByteSet {
  uint64_t words[4] = {};

  static ByteSet all() { return {{~0ull, ~0ull, ~0ull, ~0ull}}; }
  bool operator[](uint8_t byte) const { return words[byte / 64] >> byte % 64 & 1; }
  ByteSet& set(uint8_t byte, bool value = true) { return words[byte / 64] |= uint64_t(value) << byte % 64, *this; }
  ByteSet operator|(ByteSet other) const {
    for (int i = 0; i < 4; ++i) other.words[i] |= words[i];
    return other;
  }
};

// A trie of characters' bytes. Each character has spellings: the texts that may stand for it.
struct Alphabet {
  // An entry above 0 is the next row, and one below is the complement of a character's number.
  std::vector<std::array<int32_t, 256>> next{1};
  std::vector<std::vector<std::string>> spellings;
  // For the key of a text, these are the keys of the arcs that may match its start.
  std::array<ByteSet, 256> arc_keys;
  ByteSet silent_keys;  // Those of the characters that a text may leave out.
  size_t stretch = 1;            // No spelling has more than this many times the bytes of its character.

  void add(const std::string& character, const std::vector<std::string>& texts) {
    const uint8_t key = key_of(bytes_of(character), character.size());
    for (const std::string& text : texts) (text.empty() ? silent_keys : arc_keys[key_of(bytes_of(text), text.size())]).set(key).set(uint8_t(character[0]));
    for (const std::string& text : texts) stretch = std::max(stretch, (text.size() + character.size() - 1) / character.size());
    size_t row = 0;
    for (size_t i = 0; i + 1 < character.size(); ++i) {
      const uint8_t byte = character[i];
      if (!next[row][byte]) next[row][byte] = int32_t(next.size()), next.push_back({});
      row = next[row][byte];
    }
    next[row][uint8_t(character.back())] = ~int32_t(spellings.size());
    spellings.push_back(texts);
  }
};

struct Match {
  std::string word;
  size_t length;  // Of the text that it stands for, in bytes.
  float weight;
};

class Walk {
 public:
  std::vector<Match> matches;
  bool reached_end = false;  // Whether some input starts with the whole text and the tags.

  // Paths must weigh less than `ceiling`, and read `tags` after the word. With `prefixes`, a word
  // may stand for any start of the text. At most `most` words are listed for each length.
  void run(const Transducer& fst, const Alphabet& alphabet, std::string_view text, std::string_view tags,
           float ceiling, bool prefixes, size_t most) {
    fst_ = &fst, alphabet_ = &alphabet, text_ = text, tags_ = tags, ceiling_ = ceiling;
    prefixes_ = prefixes, most_ = most, tag_sum_ = Sums::of(tags);
    matches.clear(), reached_end = false, steps_ = 0;
    if (!dead_ends_.empty()) dead_ends_ = {};
    visit(fst.start(), {}, 0);
  }

 private:
  static constexpr size_t kMaxSteps = 2000000, kMaxDepth = 2000, kMaxInput = 8192;
  // A short walk is quicker if it remembers nothing.
  static constexpr size_t kForgetfulSteps = 200;

  struct Place {
    uint32_t at = 0;  // This counts bytes of the text, and then of the tags.
    int32_t row = 0;  // This is the row of the alphabet, which is 0 between characters.
    uint32_t read = 0;
    float weight = 0;
  };

  bool read(uint8_t byte, Place& place) {
    if (place.at > text_.size() || byte == '<') {
      const size_t at = place.at++ - text_.size();
      if (place.row || at >= tags_.size() || uint8_t(tags_[at]) != byte) return false;
      reached_end |= at + 1 == tags_.size();
      return true;
    }
    const int32_t next = alphabet_->next[place.row][byte];
    if (next >= 0) return (place.row = next) > 0;
    place.row = 0;
    for (const std::string& spelling : alphabet_->spellings[~next]) {
      size_t same = 0;
      while (same < spelling.size() && place.at + same < text_.size() && spelling[same] == text_[place.at + same]) ++same;
      if (same < spelling.size()) continue;
      reached_end |= (place.at += uint32_t(same)) == text_.size() && tags_.empty();
      return true;
    }
    return false;
  }

  // Gives the keys of the arcs that are worth trying from here.
  ByteSet keys_at(Place place) const {
    if (place.row) return ByteSet::all();
    ByteSet keys = place.at > text_.size() ? ByteSet() : alphabet_->silent_keys;
    if (place.at < text_.size()) return (keys | alphabet_->arc_keys[key_of(bytes_of(text_) + place.at, text_.size() - place.at)]).set(kEndKey, prefixes_);
    const std::string_view rest = tags_.substr(place.at - text_.size());
    return rest.empty() || uint8_t(rest[0]) < 0xC0 ? keys.set(key_of(bytes_of(rest), rest.size())) : ByteSet::all();
  }

  // A word may be longer than its text, by its marks, but it cannot be much shorter.
  bool may_follow(const uint8_t* outline, Place place) const {
    const size_t left = text_.size() - place.at, shortest = place.row ? 0 : alphabet_->stretch == 1 ? left : left / alphabet_->stretch;
    return load<uint32_t>(outline + offsetof(Outline, lengths)) >> std::min<size_t>(shortest, 31) && Sought::has_tags(outline, tag_sum_);
  }

  ALWAYS_INLINE bool follow(const uint8_t* bytes, size_t size, float weight, const uint8_t* target, Place place, size_t depth) {
    if ((place.weight += weight) >= ceiling_ || place.read + size > kMaxInput) return false;
    for (size_t i = 0; i < size; ++i)
      if (input_[place.read++] = char(bytes[i]); !read(bytes[i], place)) return false;
    const uint8_t* outline = prefixes_ || place.at >= text_.size() ? nullptr : fst_->outline(target);
    return (!outline || may_follow(outline, place)) && visit(target, place, depth + 1);
  }

  bool visit(const uint8_t* at, Place place, size_t depth) {
    if (++steps_ > kMaxSteps || depth > kMaxDepth) return false;
    if (steps_ < kForgetfulSteps) return explore(at, place, depth);
    const uint64_t state = uint64_t(at - fst_->start()) << 32 | uint64_t(place.row) << 18 | place.at;
    // A place counts as a dead end while it is explored, so that a cycle that reads nothing ends.
    const auto [dead_end, is_new] = dead_ends_.try_emplace(state, place.weight);
    if (!is_new && dead_end->second <= place.weight) return false;
    dead_end->second = place.weight;
    return explore(at, place, depth) && (dead_ends_.erase(state), true);
  }

  bool explore(const uint8_t* at, Place place, size_t depth) {
    const Node node = fst_->node(at);
    const bool is_whole = prefixes_ ? place.at > 0 && tags_.empty() : place.at == text_.size() + tags_.size();
    bool found = place.weight + node.final < ceiling_ && is_whole && !place.row && accept(place, place.weight + node.final);
    auto take = [&](size_t i) {
      const auto [label, target] = fst_->arc(node.arcs, i);
      found |= follow(label.input(), label.reads(), label.weight(), target, place, depth);
    };
    for (uint32_t i = 0; i < node.unkeyed; ++i) take(i);
    const ByteSet keys = keys_at(place);
    for (uint32_t first = 0; first < node.keyed; first += 64) {
      // Marking the arcs first spares a branch for each key.
      uint64_t marked = 0;
      for (uint32_t i = first; i < std::min(first + 64, node.keyed); ++i) marked |= uint64_t(keys[node.keys[i]]) << (i - first);
      for (; marked; marked &= marked - 1) take(node.unkeyed + first + std::countr_zero(marked));
    }
    for (int word = 0; node.loop && word < 4; ++word)
      for (uint64_t bytes = load<uint64_t>(node.loop.bytes + 8 * word) & keys.words[word]; bytes; bytes &= bytes - 1) {
        const uint8_t byte = uint8_t(64 * word + std::countr_zero(bytes));
        found |= follow(&byte, 1, 0, at, place, depth);
      }
    return found;
  }

  // A loop over letters of both cases has more spellings than could ever be listed.
  bool accept(Place place, float weight) {
    const std::string_view word(input_, place.read - tags_.size());
    const size_t length = place.at - tags_.size();
    size_t rivals = 0;
    for (Match& match : matches) {
      if (match.length != length || (++rivals, match.word != word)) continue;
      match.weight = std::min(match.weight, weight);
      return true;
    }
    if (rivals >= most_) return false;
    matches.push_back({std::string(word), length, weight});
    return true;
  }

  const Transducer* fst_;
  const Alphabet* alphabet_;
  std::string_view text_, tags_;
  float ceiling_;
  bool prefixes_;
  size_t most_, steps_;
  unsigned tag_sum_;
  std::unordered_map<uint64_t, float> dead_ends_;  // Nothing was found from these, at these weights.
  char input_[kMaxInput];
};

}  // namespace runtime
