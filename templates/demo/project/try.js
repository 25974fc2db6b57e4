// Prints what the running shop answers at each address that it is given.
for (const url of process.argv.slice(2)) console.log(await (await fetch(url)).text())
