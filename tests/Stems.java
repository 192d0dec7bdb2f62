import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.hunspell.HunspellStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.store.FSDirectory;

/** Prints, for each line of input, the terms that Lucene's Hunspell filter makes of it. */
class Stems {
  public static void main(String[] names) throws Exception {
    var dictionary = new org.apache.lucene.analysis.hunspell.Dictionary(
        FSDirectory.open(Path.of(names[0]).getParent()), "sorting",
        new FileInputStream(names[0] + ".aff"), new FileInputStream(names[0] + ".dic"));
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
