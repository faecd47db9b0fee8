package dev.sluice.catalog;

/** Encrypted bytes, which only the security package can make or read. */
public record Ciphertext(String base64) {
  @Override
  public String toString() {
    return "(encrypted)";
  }
}
