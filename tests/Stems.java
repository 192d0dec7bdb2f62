import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.hunspell.HunspellStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.store.FSDirectory;

/**
 * Prints, for each line of input, the terms that Lucene's Hunspell filter makes of it. The arguments
 * are the dictionary's name, and whether to ignore case.
 */
class Stems {
  public static void main(String[] args) throws Exception {
    var dictionary = new org.apache.lucene.analysis.hunspell.Dictionary(
        FSDirectory.open(Path.of(args[0]).getParent()), "sorting",
        new FileInputStream(args[0] + ".aff"), List.of(new FileInputStream(args[0] + ".dic")),
        Boolean.parseBoolean(args[1]));
    var tokenizer = new KeywordTokenizer();
    TokenStream stream = new HunspellStemFilter(tokenizer, dictionary);
    var term = stream.addAttribute(CharTermAttribute.class);
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
    for (String word; (word = in.readLine()) != null; ) {
      var terms = new ArrayList<String>();
      tokenizer.setReader(new StringReader(word));
      stream.reset();
      while (stream.incrementToken()) terms.add(term.toString());
      stream.close();
      out.println(String.join("\t", terms));
    }
    out.flush();
  }
}
