/** A named sequence. Each residue is a row number of {@link Blosum62#MATRIX}. */
record Protein(String name, byte[] residues) {}
