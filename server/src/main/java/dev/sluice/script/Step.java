package dev.sluice.script;

import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Statement;

/** A statement whose turn has come. */
public record Step(ParsedStatement source, Context context) {
  public Statement statement() {
    return source.statement();
  }

  /** Another statement in this one's place, under this one's text and position. */
  Step running(Statement other) {
    return new Step(new ParsedStatement(other, source.text(), source.position()), context);
  }

  Activation activation() {
    return context.activation();
  }

  Step with(Activation other) {
    return new Step(source, context.with(other));
  }
}
