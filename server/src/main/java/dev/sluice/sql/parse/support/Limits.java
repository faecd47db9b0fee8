package dev.sluice.sql.parse.support;

/** The most that the parser accepts. They also bound the recursion of every later stage. */
public final class Limits {
  /** Characters in one request. */
  public static final int TEXT_LENGTH = 16 * 1024 * 1024;

  /** Levels of parentheses, CASE, prefix operators and nested joins, counted together. */
  public static final int NESTING = 200;

  /** Levels of a finished tree, which a chain such as {@code a + b + c} deepens by one a term. */
  public static final int TREE_DEPTH = 1000;

  public static final int NAME_LENGTH = 128;

  private Limits() {}
}
