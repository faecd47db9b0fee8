package dev.sluice.lake;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.error.Warning;
import dev.sluice.format.infer.Inferred;
import dev.sluice.format.infer.TextInference;
import dev.sluice.format.json.JsonFormat;
import dev.sluice.format.text.TextFormat;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import java.util.List;

/** Infers text and JSON tables, once for each version of their files. */
final class TextInferences {
  private static final int KEPT = 256;

  private record Question(FileTable table, boolean detectDialect, String version) {}

  private final Cache<Question, Inferred> answers =
      CacheBuilder.newBuilder().maximumSize(KEPT).build();
  private final FileCache cache;

  TextInferences(FileCache cache) {
    this.cache = cache;
  }

  InferredText infer(Snapshot snapshot, boolean detectDialect, ScanContext context) {
    FileTable table = snapshot.table();
    boolean json = table.format() instanceof FileEncoding.Json;
    boolean declared = !table.columns().isEmpty();
    if (declared && (json || !detectDialect)) {
      return new InferredText(table.format(), List.of());
    }
    Question question = new Question(table, detectDialect, snapshot.version());
    Inferred answer = answers.getIfPresent(question);
    if (answer == null) {
      TextInference inference =
          new TextInference(table.name(), TextSnapshot.files(snapshot, cache), context);
      TextFormat stated = TextSnapshot.format(table);
      answer =
          json
              ? inference.json(stated)
              : declared ? inference.dialect(stated) : inference.delimited(stated, detectDialect);
      answers.put(question, answer);
    }
    answer.remarks().forEach(remark -> context.warn(new Warning("01000", remark)));
    TextFormat format = declared ? answer.format() : answer.format().withInferredColumns();
    return new InferredText(
        json ? new FileEncoding.Json(new JsonFormat(format)) : new FileEncoding.Text(format),
        answer.columns());
  }
}
