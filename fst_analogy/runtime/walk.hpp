// Lists the inputs of a transducer that a text may stand for. What each character
// may be typed as comes from the caller; outputs play no part.
#pragma once

#include <string_view>

#include "runtime/transducer.hpp"

namespace runtime {

// A trie of characters' bytes. Each character has keys: the bytes of text that it matches.
struct Alphabet {
  struct Letter {
    std::vector<std::string> keys;
    bool plain;
  };
  // Above 0, the next row; below, the complement of a letter's number.
  std::vector<std::array<int32_t, 256>> next{1};
  std::vector<Letter> letters;
  // For each row and byte, the first bytes of the keys that it can lead to, modulo 64.
  std::vector<std::array<uint64_t, 256>> starts{1};

  static uint64_t bit(uint8_t byte) { return 1ull << byte % 64; }

  void add(const std::string& character, const std::vector<std::string>& keys, bool plain) {
    uint64_t firsts = 0;
    for (const std::string& key : keys) firsts |= key.empty() ? ~0ull : bit(key[0]);
    size_t row = 0;
    for (size_t i = 0; i + 1 < character.size(); ++i) {
      const uint8_t byte = character[i];
      if (!next[row][byte]) next[row][byte] = int32_t(next.size()), next.push_back({}), starts.push_back({});
      starts[row][byte] |= firsts;
      row = next[row][byte];
    }
    starts[row][uint8_t(character.back())] = firsts;
    next[row][uint8_t(character.back())] = ~int32_t(letters.size());
    letters.push_back({keys, plain});
  }

  // Appends each character's first key, unless one is not a plain letter.
  bool fold(std::string_view word, std::string& key) const {
    int32_t row = 0;
    for (uint8_t byte : word) {
      if (!(row = next[row][byte])) return false;
      if (row > 0) continue;
      if (!letters[~row].plain) return false;
      key += letters[~row].keys[0];
      row = 0;
    }
    return true;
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

  // Paths must weigh less than `ceiling`, and read `tags` after the word.
  void run(const Transducer& fst, const Alphabet& alphabet, std::string_view text, std::string_view tags,
           float ceiling, bool prefixes, size_t most) {
    fst_ = &fst, alphabet_ = &alphabet, text_ = text, tags_ = tags, ceiling_ = ceiling;
    prefixes_ = prefixes, most_ = most, tag_sum_ = Sums::of(tags);
    matches.clear(), word_.clear(), reached_end = false, steps_ = 0;
    static thread_local DeadEnds dead;
    dead_ = dead.ends, walk_ = ++dead.walks;
    visit(fst.start, {0, 0}, 0, 0);
  }

 private:
  static constexpr size_t kMaxSteps = 2000000, kMaxDepth = 2000;

  // Places from which nothing was found. A new one may push an old one out.
  struct DeadEnd {
    uint64_t walk, state;
    float weight;
  };
  struct DeadEnds {
    static constexpr int kBits = 10;
    DeadEnd ends[1 << kBits];
    uint64_t walks;
  };

  struct Place {
    uint32_t at;  // In the text, and then in the tags.
    int32_t row;  // In the alphabet.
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
    for (const std::string& key : alphabet_->letters[~next].keys) {
      if (!key.empty() && (place.at == text_.size() || key[0] != text_[place.at])) continue;
      if (key.size() > 1 && text_.compare(place.at, key.size(), key)) continue;
      reached_end |= (place.at += uint32_t(key.size())) == text_.size() && tags_.empty();
      return true;
    }
    return false;
  }

  bool follow(std::string_view bytes, uint32_t target, Place place, float weight, size_t depth) {
    if (weight >= ceiling_) return false;
    for (uint8_t byte : bytes)
      if (!read(byte, place)) return false;
    if (!prefixes_ && place.at < text_.size() && !fst_->node(target).outline.tags.has(tag_sum_)) return false;
    const size_t before = word_.size();
    word_ += bytes;
    const bool found = visit(target, place, weight, depth + 1);
    word_.resize(before);
    return found;
  }

  bool visit(uint32_t number, Place place, float weight, size_t depth) {
    if (++steps_ > kMaxSteps || depth > kMaxDepth) return false;
    const uint64_t state = uint64_t(number) << 32 | uint64_t(place.row) << 18 | place.at;
    DeadEnd& dead = dead_[state * 0x9E3779B97F4A7C15 >> (64 - DeadEnds::kBits)];
    if (dead.walk == walk_ && dead.state == state && dead.weight <= weight) return false;
    dead = {walk_, state, weight};  // Already, so that a cycle that reads nothing ends.
    const Transducer::Node& node = fst_->node(number);
    const bool whole = prefixes_ ? place.at > 0 && tags_.empty() : place.at == text_.size() + tags_.size();
    bool found = whole && !place.row && weight + node.final < ceiling_ && accept(place, weight + node.final);
    const bool in_word = place.at < text_.size();
    const uint64_t wanted = in_word ? Alphabet::bit(text_[place.at]) : 0;
    const uint64_t* starts = alphabet_->starts[place.row].data();
    for (uint32_t i = 0; i < node.count; ++i) {
      if (in_word && i >= node.idle && !(starts[node.keys()[i]] & wanted)) continue;
      const Transducer::Arc& arc = node.arcs()[i];
      found |= follow({arc.input(), arc.reads}, arc.target, place, weight + arc.weight, depth);
    }
    if (const int loop = node.loop; loop >= 0)
      for (int byte = 1; byte < 256; ++byte)
        if (const char c = char(byte); fst_->loops[loop][byte] && (!in_word || starts[byte] & wanted))
          found |= follow({&c, 1}, number, place, weight, depth);
    dead = {found ? 0 : walk_, state, weight};
    return found;
  }

  // A loop over letters of both cases has more spellings than could ever be listed.
  bool accept(Place place, float weight) {
    const std::string_view word(word_.data(), word_.size() - tags_.size());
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
  std::string word_;
  DeadEnd* dead_;
  uint64_t walk_;
};

}  // namespace runtime
