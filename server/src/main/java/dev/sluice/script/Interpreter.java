package dev.sluice.script;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.type.DataType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Walks a script one step at a time. Its place is an explicit stack and not the thread's, so the
 * caller can stop between any two steps: to stream a result, or to heed a cancel. Not thread-safe.
 */
public final class Interpreter {
  private final Host host;
  private final Settings settings;
  private final Expressions expressions;
  private final SimpleStatements simple;
  private final Calls calls;
  private final Deque<Script.Batch> batches;
  private final Deque<Frame> stack = new ArrayDeque<>();
  private @Nullable Step current;

  /** The latest statement of the client's own text. */
  private Position outermost = new Position(1, 1);

  public Interpreter(Script script, Settings settings, Host host) {
    this.host = host;
    this.settings = settings;
    this.expressions = new Expressions(host);
    this.simple = new SimpleStatements(host, expressions);
    this.calls = new Calls(host, expressions);
    this.batches = new ArrayDeque<>(script.batches());
  }

  /** Whether anything is left to do. Exact after {@link #settle}. */
  public boolean hasNext() {
    return !stack.isEmpty() || !batches.isEmpty();
  }

  public boolean isInLoop() {
    return !stack.isEmpty() && stack.element().context().inLoop();
  }

  /** Whether the next step starts a statement that is inside no other. */
  public boolean isAtTopLevel() {
    return stack.size() <= 1;
  }

  /**
   * Takes one step. If it or the statement that it returns fails, call {@link #recover}.
   *
   * @return a statement for the caller to run, or nothing if the step was the script's own business
   */
  public Optional<Step> advance() {
    if (stack.isEmpty()) {
      Script.Batch batch = batches.remove();
      push(batch.statements(), Context.of(batch, settings));
    }
    Frame top = stack.element();
    if (top instanceof Frame.Sequence sequence && sequence.rest().hasNext()) {
      return start(at(new Step(sequence.rest().next(), sequence.context())));
    }
    if (top instanceof Frame.Loop loop && test(at(loop.step()), loop.loop().condition())) {
      push(loop.loop().children(), loop.context());
    } else if (top instanceof Frame.Invocation invocation) {
      leave(invocation, 0);
    } else {
      pop();
    }
    return Optional.empty();
  }

  /** Ends the blocks and calls that have nothing left to do. */
  public void settle() {
    while (!stack.isEmpty() && isSpent(stack.element())) {
      pop();
    }
  }

  /** Ties what the latest step threw to its statement. A bare THROW keeps the first one's. */
  public Failure failure(SluiceException cause) {
    for (Frame frame : stack) {
      if (frame instanceof Frame.Catch handler && handler.failure().cause().equals(cause)) {
        return handler.failure();
      }
    }
    return new Failure(cause, requireNonNull(current));
  }

  /** Moves to the innermost CATCH block, and tells whether there was one that takes the failure. */
  public boolean recover(Failure failure) {
    while (failure.isCatchable() && !stack.isEmpty()) {
      if (pop() instanceof Frame.Try attempt) {
        Context context = attempt.step().context().catching(failure.caught());
        stack.push(new Frame.Catch(failure, context));
        push(attempt.handler(), context);
        return true;
      }
    }
    return false;
  }

  /** The failure as the client hears it. */
  public SluiceException report(Failure failure) {
    return failure.forClient(outermost);
  }

  /** Gives up all that is left. */
  public void stop() {
    batches.clear();
    while (!stack.isEmpty()) {
      pop();
    }
  }

  private Step at(Step step) {
    current = step;
    if (step.activation().nestLevel() == 0) {
      outermost = step.source().position();
    }
    host.checkStopped();
    return step;
  }

  private Optional<Step> start(Step step) {
    if (!(step.statement() instanceof Control statement)) {
      return Optional.of(step);
    }
    if (statement instanceof Control.Call call) {
      return enter(calls.call(step, call));
    }
    if (statement instanceof Control.ExecuteText execute) {
      return enter(calls.text(step, execute));
    }
    Context context = step.context();
    if (statement instanceof Control.Block block) {
      push(block.children(), context);
    } else if (statement instanceof Control.If choice) {
      ParsedStatement branch = test(step, choice.condition()) ? choice.then() : choice.otherwise();
      push(branch == null ? List.of() : List.of(branch), context);
    } else if (statement instanceof Control.While loop) {
      stack.push(new Frame.Loop(step, loop, context.looping()));
    } else if (statement instanceof Control.TryCatch attempt) {
      stack.push(new Frame.Try(step, attempt.handler(), context));
      push(attempt.body(), context.trying());
    } else if (statement instanceof Control.Jump jump) {
      jump(jump);
    } else if (statement instanceof Control.Return exit) {
      exit(step, exit.status());
    } else {
      simple.run(step);
    }
    return Optional.empty();
  }

  private boolean test(Step step, SqlNode condition) {
    boolean holds = expressions.test(step, condition);
    host.lastStatement().succeeded(0);
    return holds;
  }

  private Optional<Step> enter(Calls.Target target) {
    if (target instanceof Calls.Body body) {
      stack.push(body.frame());
      push(body.statements(), body.frame().context());
      return Optional.empty();
    }
    return target instanceof Calls.Substitute substitute
        ? Optional.of(substitute.step())
        : Optional.empty();
  }

  /** The parser has seen to it that the WHILE or CATCH is there. */
  private void jump(Control.Jump jump) {
    if (jump == Control.Jump.RETHROW) {
      throw Iterables.filter(stack, Frame.Catch.class).iterator().next().failure().cause();
    }
    while (!(stack.element() instanceof Frame.Loop)) {
      pop();
    }
    if (jump == Control.Jump.BREAK) {
      pop();
    }
  }

  /** Outside a procedure or dynamic SQL, RETURN ends the batch. */
  private void exit(Step step, @Nullable SqlNode status) {
    int value = status == null ? 0 : expressions.integer(step, status);
    host.lastStatement().succeeded(1);
    while (!stack.isEmpty()) {
      if (stack.element() instanceof Frame.Invocation invocation) {
        leave(invocation, value);
        return;
      }
      pop();
    }
  }

  private void leave(Frame.Invocation invocation, int status) {
    pop();
    Step caller = at(invocation.caller());
    for (Frame.Output output : invocation.outputs()) {
      Value value = invocation.context().activation().get(output.parameter().slot());
      expressions.assign(caller, output.target(), value);
    }
    if (invocation.status() != null) {
      expressions.assign(caller, invocation.status(), new Value(DataType.INT, status));
    }
  }

  private static boolean isSpent(Frame frame) {
    if (frame instanceof Frame.Sequence sequence) {
      return !sequence.rest().hasNext();
    }
    return frame instanceof Frame.Invocation invocation
        ? !invocation.givesValuesBack()
        : !(frame instanceof Frame.Loop);
  }

  private void push(List<ParsedStatement> statements, Context context) {
    stack.push(new Frame.Sequence(statements.iterator(), context));
  }

  private Frame pop() {
    Frame frame = stack.pop();
    if (frame instanceof Frame.Invocation invocation) {
      invocation.onExit().run();
    }
    return frame;
  }
}
