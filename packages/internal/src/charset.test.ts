import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { guessCharset } from "./charset.js";

const COMMENTS: Record<string, string[]> = {
  Shift_JIS: ["こんにちは", "日本語", "テスト", "設定を読み込む", "表示", "ｶﾀｶﾅ 合計金額", "5件", "APIを呼ぶ ①"],
  "EUC-JP": ["こんにちは", "日本語", "設定を読み込む"],
  GB18030: ["你好世界", "读取配置文件", "中文", "这是一个测试"],
  Big5: ["你好世界", "讀取設定檔", "這是一個測試"],
  "EUC-KR": ["안녕하세요", "설정 파일을 읽습니다", "한글"],
  "windows-1251": ["Привет, мир", "Чтение файла настроек", "Ошибка", "не удалось открыть файл"],
  "KOI8-R": ["Привет, мир", "не удалось открыть файл"],
  IBM866: ["Чтение файла настроек"],
  "windows-1253": ["Καλημέρα κόσμε και καλή τύχη"],
  "windows-1255": ["זה הקובץ של ההגדרות והוא לא נמצא על המחשב"],
  "windows-1256": ["مرحبا بالعالم هذا ملف"],
  "windows-1250": ["Zażółć gęślą jaźń, to jest plik który się czyta", "Příliš žluťoučký kůň úpěl ďábelské ódy"],
  "windows-1254": ["Günaydın, bu dosya açılamadı"],
  "windows-1252": [
    ...["café", "it’s “best”", "“I” ‘a’ don’t", "Operação concluída", "Größe für Übung", "€ 5 – à é", "¿Qué? ¡Sí!"],
    ...["créé été", "ÅÄÖ åäö", "Søren købte blåbær", "Það er nýtt í dýragarði", "così è più", "© 2001 … ±5°"],
  ],
};

test.each(Object.entries(COMMENTS))("knows %s from one comment in code", (name, comments) => {
  const guesses = comments.map((text) => guessCharset(iconv.encode(`// ${text}\nconst total = sum(items);\n`, name)));
  expect(guesses.map((guess) => guess?.name ?? "windows-1252")).toEqual(comments.map(() => name));
});
