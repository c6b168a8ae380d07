// Reads proteins in FASTA format: a line ">name description", then the sequence on any number of lines.
//
// How a file was saved makes no difference: line endings, a byte-order mark, case, blank lines, spaces, comment lines
// that start with ';', and a final '*'. Anything else is an error that names the file, the line and the cause.

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

final class Fasta {
  private final String file;
  private final List<Protein> proteins = new ArrayList<>();
  private int lineNumber;

  // The record being read. There is none before the first header.
  private String name;
  private int headerLineNumber;
  private final ByteArrayOutputStream residues = new ByteArrayOutputStream();
  private boolean stopped;

  private Fasta(String file) {
    this.file = file;
  }

  static List<Protein> read(String file) throws IOException {
    Fasta fasta = new Fasta(file);
    try (BufferedReader reader = new BufferedReader(new FileReader(file, StandardCharsets.UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        fasta.accept(line);
      }
    }
    fasta.finishRecord();
    return fasta.proteins;
  }

  private void accept(String rawLine) throws IOException {
    lineNumber++;
    // Joining files leaves byte-order marks in the middle, and pasting from a web page leaves no-break spaces.
    String line = rawLine.replace("\uFEFF", "").replace('\u00A0', ' ').strip();
    if (line.isEmpty() || line.startsWith(";")) {
      return;
    }
    if (line.indexOf('\0') >= 0) {
      throw error(lineNumber, "this is not UTF-8 text; unpack the file, or save it as UTF-8");
    }
    if (line.startsWith(">")) {
      finishRecord();
      startRecord(line.substring(1).strip());
    } else if (name == null) {
      throw error(lineNumber, "expected a header that starts with '>', such as '>protein1'");
    } else {
      addResidues(line);
    }
  }

  private void startRecord(String header) throws IOException {
    if (header.isEmpty()) {
      throw error(lineNumber, "the header has no name after '>'");
    }
    name = header.split("\\s", 2)[0];
    headerLineNumber = lineNumber;
    residues.reset();
    stopped = false;
  }

  private void addResidues(String line) throws IOException {
    for (char letter : line.toCharArray()) {
      if (Character.isWhitespace(letter)) {
        continue;
      }
      int row = Blosum62.rowOf(letter);
      if (letter == '*') {
        stopped = true;
      } else if (row < 0) {
        throw error(lineNumber, "'" + letter + "' in " + name + " is not an amino acid" + hintFor(letter));
      } else if (stopped) {
        throw error(lineNumber, name + " goes on after the stop '*'; split it there, or remove the '*'");
      } else {
        residues.write(row);
      }
    }
  }

  private static String hintFor(char letter) {
    if (letter == '-' || letter == '.') {
      return "; remove the gaps of an earlier alignment";
    }
    if (letter == '>') {
      return "; a header must start on a new line";
    }
    return Character.isDigit(letter) ? "; remove the position numbers" : "";
  }

  private void finishRecord() throws IOException {
    if (name == null) {
      return;
    }
    if (residues.size() == 0) {
      throw error(headerLineNumber, name + " has no sequence");
    }
    proteins.add(new Protein(name, residues.toByteArray()));
  }

  private IOException error(int line, String cause) {
    return new IOException(file + ":" + line + ": " + cause);
  }
}
