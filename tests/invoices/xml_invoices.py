"""Fictional invoices in each syntax of XML. The figures are written out, so that no code of ours computes them."""

IBAN = "DE02120300000000202051"


def changed(xml, *pairs):
    """Return the XML with each first text of a pair replaced by the second, once."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old.encode() in xml, old
        xml = xml.replace(old.encode(), new.encode(), 1)
    return xml


def _ubl_line(name, quantity, price, amount, rate):
    return f"""<cac:InvoiceLine><cbc:InvoicedQuantity>{quantity}</cbc:InvoicedQuantity>
      <cbc:LineExtensionAmount currencyID="EUR">{amount}</cbc:LineExtensionAmount><cac:Item><cbc:Name>{name}</cbc:Name>
      <cac:ClassifiedTaxCategory><cbc:Percent>{rate}</cbc:Percent></cac:ClassifiedTaxCategory></cac:Item>
      <cac:Price><cbc:PriceAmount currencyID="EUR">{price}</cbc:PriceAmount></cac:Price></cac:InvoiceLine>"""


def _ubl_tax(base, amount, rate):
    return f"""<cac:TaxSubtotal><cbc:TaxableAmount currencyID="EUR">{base}</cbc:TaxableAmount>
      <cbc:TaxAmount currencyID="EUR">{amount}</cbc:TaxAmount>
      <cac:TaxCategory><cbc:Percent>{rate}</cbc:Percent></cac:TaxCategory></cac:TaxSubtotal>"""


UBL = f"""<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
  xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
  xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
  <cbc:ID>FH-204</cbc:ID><cbc:IssueDate>2025-03-14</cbc:IssueDate><cbc:DueDate>2025-04-13</cbc:DueDate>
  <cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode><cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
  <cac:AccountingSupplierParty><cac:Party>
    <cac:PartyTaxScheme><cbc:CompanyID>DE136695976</cbc:CompanyID></cac:PartyTaxScheme>
    <cac:PartyLegalEntity><cbc:RegistrationName>Farnhöhe GmbH</cbc:RegistrationName></cac:PartyLegalEntity>
  </cac:Party></cac:AccountingSupplierParty>
  <cac:AccountingCustomerParty><cac:Party>
    <cac:PartyLegalEntity><cbc:RegistrationName>Brackwater Ltd</cbc:RegistrationName></cac:PartyLegalEntity>
  </cac:Party></cac:AccountingCustomerParty>
  <cac:PaymentMeans><cac:PayeeFinancialAccount><cbc:ID>{IBAN}</cbc:ID></cac:PayeeFinancialAccount></cac:PaymentMeans>
  <cac:AllowanceCharge><cbc:ChargeIndicator>false</cbc:ChargeIndicator><cbc:Amount currencyID="EUR">10.00</cbc:Amount>
    <cac:TaxCategory><cbc:Percent>7</cbc:Percent></cac:TaxCategory></cac:AllowanceCharge>
  <cac:TaxTotal><cbc:TaxAmount currencyID="EUR">18.70</cbc:TaxAmount>
    {_ubl_tax("80.00", "15.20", 19)}{_ubl_tax("50.00", "3.50", 7)}</cac:TaxTotal>
  <cac:LegalMonetaryTotal><cbc:LineExtensionAmount currencyID="EUR">140.00</cbc:LineExtensionAmount>
    <cbc:TaxExclusiveAmount currencyID="EUR">130.00</cbc:TaxExclusiveAmount>
    <cbc:TaxInclusiveAmount currencyID="EUR">148.70</cbc:TaxInclusiveAmount>
    <cbc:AllowanceTotalAmount currencyID="EUR">10.00</cbc:AllowanceTotalAmount>
    <cbc:PayableAmount currencyID="EUR">148.70</cbc:PayableAmount></cac:LegalMonetaryTotal>
  {_ubl_line("Oak shelf", 2, "40.00", "80.00", 19)}{_ubl_line("Handbook", 5, "12.00", "60.00", 7)}
</Invoice>""".encode()
UBL_CREDIT_NOTE = (
    changed(UBL, "<cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>", "")
    .replace(b"Invoiced", b"Credited")
    .replace(b"Invoice", b"CreditNote")
)

CII = b"""<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
  xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
  xmlns:udt="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
  <rsm:ExchangedDocument><ID>ML-31</ID><TypeCode>380</TypeCode>
    <IssueDateTime><udt:DateTimeString format="102">20250314</udt:DateTimeString></IssueDateTime>
  </rsm:ExchangedDocument>
  <rsm:SupplyChainTradeTransaction>
    <IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Vis</Name></SpecifiedTradeProduct>
      <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>25.00</ChargeAmount>
        <BasisQuantity>100</BasisQuantity></NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
      <SpecifiedLineTradeDelivery><BilledQuantity>400</BilledQuantity></SpecifiedLineTradeDelivery>
      <SpecifiedLineTradeSettlement>
        <ApplicableTradeTax><RateApplicablePercent>5.5</RateApplicablePercent></ApplicableTradeTax>
        <SpecifiedTradeAllowanceCharge><ChargeIndicator><udt:Indicator>false</udt:Indicator></ChargeIndicator>
          <ActualAmount>8.00</ActualAmount></SpecifiedTradeAllowanceCharge>
        <SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>92.00</LineTotalAmount>
        </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
    </IncludedSupplyChainTradeLineItem>
    <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Moulin Lavande SARL</Name></SellerTradeParty>
      <BuyerTradeParty><Name>Brackwater Ltd</Name></BuyerTradeParty></ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
      <ApplicableTradeTax><CalculatedAmount>5.50</CalculatedAmount><BasisAmount>100.00</BasisAmount>
        <RateApplicablePercent>5.5</RateApplicablePercent></ApplicableTradeTax>
      <SpecifiedTradeAllowanceCharge><ChargeIndicator><udt:Indicator>true</udt:Indicator></ChargeIndicator>
        <ActualAmount>8.00</ActualAmount>
        <CategoryTradeTax><RateApplicablePercent>5.5</RateApplicablePercent></CategoryTradeTax>
      </SpecifiedTradeAllowanceCharge>
      <SpecifiedTradeSettlementHeaderMonetarySummation><LineTotalAmount>92.00</LineTotalAmount>
        <ChargeTotalAmount>8.00</ChargeTotalAmount><TaxBasisTotalAmount>100.00</TaxBasisTotalAmount>
        <TaxTotalAmount currencyID="SEK">60.50</TaxTotalAmount><TaxTotalAmount currencyID="EUR">5.50</TaxTotalAmount>
        <GrandTotalAmount>105.50</GrandTotalAmount><DuePayableAmount>105.50</DuePayableAmount>
      </SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
  </rsm:SupplyChainTradeTransaction></rsm:CrossIndustryInvoice>"""


def italian_body(number="12/A", code="TD01"):
    return f"""<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento><TipoDocumento>{code}</TipoDocumento>
      <Divisa>EUR</Divisa><Data>2025-03-14</Data><Numero>{number}</Numero>
      <DatiCassaPrevidenziale><ImportoContributoCassa>7.20</ImportoContributoCassa><AliquotaIVA>22.00</AliquotaIVA>
      </DatiCassaPrevidenziale><ImportoTotaleDocumento>228.38</ImportoTotaleDocumento>
      </DatiGeneraliDocumento></DatiGenerali>
      <DatiBeniServizi><DettaglioLinee><Descrizione>Consulenza</Descrizione><Quantita>4.00</Quantita>
        <PrezzoUnitario>50.00</PrezzoUnitario>
        <ScontoMaggiorazione><Tipo>SC</Tipo><Percentuale>10.00</Percentuale></ScontoMaggiorazione>
        <PrezzoTotale>180.00000000</PrezzoTotale><AliquotaIVA>22.00</AliquotaIVA></DettaglioLinee>
      <DatiRiepilogo><AliquotaIVA>22.00</AliquotaIVA><ImponibileImporto>187.20</ImponibileImporto>
        <Imposta>41.18</Imposta></DatiRiepilogo></DatiBeniServizi>
      <DatiPagamento><DettaglioPagamento><DataScadenzaPagamento>2025-04-13</DataScadenzaPagamento></DettaglioPagamento>
      </DatiPagamento></FatturaElettronicaBody>"""


def italian(*bodies):
    return f"""<p:FatturaElettronica xmlns:p="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2">
      <FatturaElettronicaHeader><CedentePrestatore><DatiAnagrafici>
        <IdFiscaleIVA><IdPaese>IT</IdPaese><IdCodice>12345670017</IdCodice></IdFiscaleIVA>
        <Anagrafica><Nome>Ilaria</Nome><Cognome>Valdombra</Cognome></Anagrafica></DatiAnagrafici></CedentePrestatore>
      <CessionarioCommittente><DatiAnagrafici><Anagrafica><Denominazione>Brackwater Srl</Denominazione></Anagrafica>
      </DatiAnagrafici></CessionarioCommittente></FatturaElettronicaHeader>
      {"".join(bodies)}</p:FatturaElettronica>""".encode()


FATTURAPA = italian(italian_body())

FA_2, FA_3 = "http://crd.gov.pl/wzor/2023/06/29/12648/", "http://crd.gov.pl/wzor/2025/06/25/13775/"
POLISH_SUMS = "<P_13_1>200.00</P_13_1><P_14_1>46.00</P_14_1><P_13_7>30.00</P_13_7><P_15>276.00</P_15>"
POLISH_ITEMS = """<FaWiersz><P_7>Półka</P_7><P_8B>2</P_8B><P_9A>100</P_9A><P_11>200</P_11><P_12>23</P_12></FaWiersz>
    <FaWiersz><P_7>Kurs</P_7><P_11>30.00</P_11><P_12>zw</P_12></FaWiersz>"""


def polish(sums=POLISH_SUMS, items=POLISH_ITEMS, code="VAT", namespace=FA_3):
    return f"""<Faktura xmlns="{namespace}">
      <Podmiot1><DaneIdentyfikacyjne><NIP>9999999999</NIP><Nazwa>Paprotnik sp. z o.o.</Nazwa></DaneIdentyfikacyjne>
      </Podmiot1><Podmiot2><DaneIdentyfikacyjne><Nazwa>Brackwater S.A.</Nazwa></DaneIdentyfikacyjne></Podmiot2>
      <Fa><KodWaluty>PLN</KodWaluty><P_1>2025-03-14</P_1><P_2>FV/7/2025</P_2>{sums}
      <RodzajFaktury>{code}</RodzajFaktury>{items}<Platnosc><TerminPlatnosci><Termin>2025-04-13</Termin>
      </TerminPlatnosci><RachunekBankowy><NrRB>61109010140000071219812874</NrRB></RachunekBankowy></Platnosc></Fa>
      </Faktura>""".encode()


KSEF = polish()
