package dev.sluice.sqltests.console;

import dev.sluice.testing.Prerequisites;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.support.ui.WebDriverWait;

/** Headless Chromium, in the words of a user of the console. */
final class Browser implements AutoCloseable {
  private static final Path SCREENSHOTS = Path.of("target", "screenshots");

  private final ChromeDriver driver;

  Browser(Path downloads) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Prerequisites.program("chromium").toFile())
            .addArguments(
                "--headless",
                "--window-size=1360,940",
                "--lang=en-US",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", downloads.toString()));
    options.setCapability(
        ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, Level.WARNING.getName()));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Prerequisites.program("chromedriver").toFile())
                .build(),
            options);
  }

  /** In a new tab, which has no session. */
  void open(URI page) {
    driver.switchTo().newWindow(WindowType.TAB).get(page.toString());
  }

  void reload() {
    driver.navigate().refresh();
  }

  void signIn(String user, String password) {
    fill("[name=user]", user);
    fill("[name=password]", password + Keys.ENTER);
  }

  void fill(String selector, String text) {
    find(By.cssSelector(selector)).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
  }

  /** Clicks what shows exactly this text. */
  void click(String text) {
    By target =
        By.xpath(
            "//*[self::a or self::button or self::option or self::span[@class='name']][.='"
                + text
                + "' and not(@disabled)]");
    await(
        "a click on " + text,
        () -> {
          find(target).click();
          return true;
        });
  }

  void write(String sql) {
    driver.executeScript(
        "ace.edit(arguments[0]).setValue(arguments[1], 1)", find(By.className("editor")), sql);
  }

  void type(CharSequence... keys) {
    driver.executeScript("ace.edit(arguments[0]).focus()", find(By.className("editor")));
    new Actions(driver).sendKeys(keys).perform();
  }

  void run(String sql) {
    write(sql);
    click("Run");
  }

  /** Waits until the first such element holds the text, and returns all of its text. */
  String see(String selector, String text) {
    await(selector + " with " + text, () -> text(selector).contains(text));
    return text(selector);
  }

  String text(String selector) {
    return find(By.cssSelector(selector)).getText();
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream().map(WebElement::getText).toList();
  }

  Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  void await(String what, BooleanSupplier condition) {
    new WebDriverWait(driver, Duration.ofSeconds(20), Duration.ofMillis(50))
        .ignoring(StaleElementReferenceException.class)
        .withMessage(
            () ->
                "%s, after %s, on a page that says: %s"
                    .formatted(
                        what,
                        complaints(),
                        driver.findElement(By.tagName("body")).getText().replace('\n', '|')))
        .until(ignored -> condition.getAsBoolean());
  }

  /** The page's errors and broken policies since the last call. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  void screenshot(String name) throws IOException {
    Files.write(
        Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
        driver.getScreenshotAs(OutputType.BYTES));
  }

  private WebElement find(By selector) {
    await(selector.toString(), () -> driver.findElement(selector).isDisplayed());
    return driver.findElement(selector);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
